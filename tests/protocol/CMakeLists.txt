hairtrigger_test(protocol_test SOURCES access_test.cpp csv_test.cpp ecal_test.cpp file_test.cpp link_test.cpp message_test.cpp
  LIBRARIES hairtrigger_csv hairtrigger_protocol Threads::Threads)
