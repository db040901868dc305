add_test(NAME Validate.ScoresSmallEvents COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/validate_test.py)
add_test(NAME Physics.ScoresAreWithinBounds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scores_test.sh $<TARGET_FILE:hairtrigger>)
add_test(NAME Physics.PythiaScoresAreWithinBounds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sample_test.sh $<TARGET_FILE:hairtrigger>)
add_test(NAME Physics.WrongConditionsDecideAsRightOnes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/spoiled_test.sh $<TARGET_FILE:hairtrigger>)
set_tests_properties(Physics.PythiaScoresAreWithinBounds Physics.WrongConditionsDecideAsRightOnes PROPERTIES SKIP_RETURN_CODE 77)
if(HAIRTRIGGER_SANITIZE)  # the scores are the same, and take minutes
  set_tests_properties(Physics.ScoresAreWithinBounds Physics.WrongConditionsDecideAsRightOnes PROPERTIES DISABLED ON)
endif()
add_test(NAME Docs.OwnDetectorFindsItsTracks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/own_detector_test.sh $<TARGET_FILE:hairtrigger>)
