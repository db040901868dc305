add_test(NAME Validate.ScoresSmallEvents COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/validate_test.py)
