#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "protocol/csv_table.hpp"
#include "protocol/csv_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_columns.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Csv : testing::Test {
  Contents read(std::string_view text) { return Contents(save(folder / "in.csv", text)); }

  std::string errorFor(std::string_view text) {
    try {
      read(text);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "no error";
  }

  void write(const std::string& name, const std::vector<uint32_t>& events) {
    CsvWriter writer(folder / name);
    for (const uint32_t event : events) {
      writer.write(
          formatCsv({.id = {.event = event}}, {0, RandomResult(event, event % 7, event % 4, event % 3).view()}));
    }
    writer.finish();
  }

  TemporaryFolder folder;
};

TEST_F(Csv, WrittenHitsReadBackToTheBit) {
  write("out", {6});
  const Contents contents(folder / "out/hits.csv");
  ASSERT_THAT(contents.numbers, ElementsAre(6));
  RandomResult written(6, 6, 2, 0);
  auto hits = contents.event(0).hits;
  forEachColumn([](const char* name, auto got, auto sent) { EXPECT_TRUE(std::ranges::equal(got, sent)) << name; }, hits,
                written.hits);
}

TEST_F(Csv, HitsMayBeGivenByLayer) {
  for (const char* text : {"layer,x,y,z\n2,1,2,3\n", "Module;Z;Y;X;Layer;ADC\r\n77;3;2;1;2;9\r\n"}) {
    const Contents contents = read(text);
    const HitColumns<View>& hits = contents.event(0).hits;
    ASSERT_EQ(hits.module.size(), 1U) << text;
    EXPECT_EQ(std::tuple(hits.module[0], hits.x[0], hits.y[0], hits.z[0], hits.varXLocal[0]),
              std::tuple(65002, 1, 2, 3, 0));
  }
  EXPECT_EQ(read("layer,module,x_local,y_local\n2,77,0,0\n").event(0).hits.module[0], 77);
  EXPECT_THAT(errorFor("layer,x,y\n2,1,2\n"), HasSubstr("lacks the column 'z'"));
  EXPECT_THAT(errorFor("layer,x,y,z\n32,1,2,3\n"), HasSubstr(":2: layer is 32, not from 0 to 31"));
}

TEST_F(Csv, TheOrderOfArrivalChangesNoByte) {
  std::vector<uint32_t> events(40);
  std::iota(events.begin(), events.end(), 0);
  write("sorted", events);
  std::ranges::shuffle(events, std::mt19937(1));
  write("shuffled", events);
  for (const std::string_view name : kCsvFiles) {
    const std::string text = contentOf(folder / "sorted/" + std::string(name));
    EXPECT_EQ(contentOf(folder / "shuffled/" + std::string(name)), text);

    std::istringstream lines(text);
    std::set<ptrdiff_t> widths;
    for (std::string line; std::getline(lines, line);) widths.insert(std::ranges::count(line, ','));
    EXPECT_EQ(widths.size(), 1U) << "the rows of " << name << " do not match its header";
  }
}

TEST_F(Csv, RowsSpellOutStatusQualityAndHits) {
  RandomResult result(1, 0, 2, 0);
  result.summary.flags = bit(Flag::fedError);
  result.tracks.charge[0] = -1;
  result.tracks.pt[0] = 0.1F;
  result.tracks.quality = {2, 0};
  result.tracks.hitCount = {3, 1};
  result.tracks.hits = {5, 6, 7, 8};
  const auto text = formatCsv({.id = {3, 4, 9}}, {0, result.view()}).text;
  EXPECT_THAT(text[0], testing::StartsWith("9,fed_error,"));
  EXPECT_THAT(text[2], testing::MatchesRegex("9,0,-1,0\\.1,.*,high_purity,.*,5 6 7,3,4\n9,1,.*,loose,.*,8,3,4\n"));
}

TEST_F(Csv, EveryTableNamesTheRunAndSection) {
  for (const CsvLayout layout : {CsvLayout::plain, CsvLayout::withMenu}) {
    for (const std::string& header : csvHeaders(layout)) {
      EXPECT_THAT(header, testing::MatchesRegex("event,(.*,)?run,lumi_section[,\n].*"));
    }
  }
}

TEST_F(Csv, AnEventsRowSaysWhatMadeItAndWhatItMeasured) {
  Result result{.view = {}, .programVersion = "9.8.7"};
  result.view.beamSpot = {0.5F, -0.25F, 2};
  result.view.calibration = {300, 2, 0.125F, -0.75F, 0.0625F, 1.5F, 0.25F, 0.375F};
  std::istringstream text(csvHeaders(CsvLayout::plain)[0] + formatCsv({}, result).text[0]);
  CsvTable table(text, "events.csv", {"event"});
  ASSERT_TRUE(table.nextRow());
  for (const auto& [name, value] : std::map<std::string, std::string>{{"program_version", "9.8.7"},
                                                                      {"beam_x", "0.5"},
                                                                      {"beam_y", "-0.25"},
                                                                      {"beam_z", "2"},
                                                                      {"calibration_tracks", "300"},
                                                                      {"searches", "2"},
                                                                      {"measured_beam_x", "0.125"},
                                                                      {"measured_beam_y", "-0.75"},
                                                                      {"beam_offset", "0.0625"},
                                                                      {"error_scale", "1.5"},
                                                                      {"extra_hit_error", "0.25"},
                                                                      {"barrel_shift", "0.375"}}) {
    EXPECT_EQ(table.text(table.require(name)), value) << name;
  }
}

TEST_F(Csv, TheSameNumberInAnotherRunOrSectionIsAnotherEvent) {
  for (const auto& [columns, row] : {std::pair{"module,row,column,adc", "1,2,3,9"},
                                     {"module,x_local,y_local", "1,0,0"},
                                     {"layer,x,y,z", "1,2,3,4"},
                                     {"detid,w0,w1,w2,w3,w4,w5,w6,w7,w8,w9", "838861313,1,2,3,4,5,6,7,8,9,10"}}) {
    const Contents contents =
        read(fmt::format("Run,Lumi Section,event,{0}\n2,1,7,{1}\n2,1,7,{1}\n1,1,7,{1}\n1,5,7,{1}\n", columns, row));
    std::vector<EventId> ids;
    ids.reserve(contents.records.size());
    for (const Record& record : contents.records) ids.push_back(record.message.envelope.id);
    EXPECT_THAT(ids, ElementsAre(EventId{2, 1, 7}, EventId{1, 1, 7}, EventId{1, 5, 7})) << columns;
  }
  EXPECT_THAT(errorFor("run,event,layer,x,y,z\n1,7,0,1,1,1\n2,7,0,1,1,1\n1,7,0,1,1,1\n"),
              HasSubstr(":4: event 7 of run 1, section 0 comes again"));
  EXPECT_THAT(errorFor("run,layer,x,y,z\n-1,0,1,1,1\n"), HasSubstr(":2: run is '-1'"));
}

TEST_F(Csv, IsReadAsPeopleSaveIt) {
  const Contents clean = read("event,module,row,column,adc\n4,1,2,3,9\n4,5,6,7,8\n");
  ASSERT_EQ(clean.event(0).digis.adc.size(), 2U);
  for (const char* variant : {
           "\xEF\xBB\xBF"
           "event,module,row,column,adc\r\n4,1,2,3,9\r\n4,5,6,7,8",
           "Event;Module;Row;Column;ADC\n4;1;2;3;9\n;;;;\n4;5;6;7;8\n",
           "adc\tnote\tcolumn\trow\tmodule\tevent\n9\t\t3\t2\t1\t4\n\n8\tx\t7\t6\t5\t4\n",
           "Digis, by module\n\n\"event\", \"module\",row,column,adc,note\n\"4\", 1,2,3,9,\"a, b\"\n4,5,6,7,8.0,\n",
       }) {
    const Contents contents = read(variant);
    ASSERT_EQ(contents.records.size(), 1U) << variant;
    EXPECT_EQ(bytesOf(contents.records[0].message.buffer), bytesOf(clean.records[0].message.buffer)) << variant;
  }
}

TEST_F(Csv, EventsGoByTheirUsualNamesAndADoubtfulColumnIsNamed) {
  const auto file = [](const std::string& names) {
    return names + ",module,row,column,adc\n7,3,4,1,2,3,9\n7,3,5,1,2,3,9\n";
  };
  for (const char* names : {"Run,LS,Evt", "run_number,lumi,event_id", "RunNumber,luminosityBlock,Event No"}) {
    const Contents contents = read(file(names));
    ASSERT_THAT(contents.numbers, ElementsAre(4, 5)) << names;
    EXPECT_EQ(contents.records[1].message.envelope.id, (EventId{7, 3, 5})) << names;
  }
  EXPECT_THAT(read(file("evt,event_weight,event")).numbers, ElementsAre(4, 5));
  EXPECT_THAT(errorFor(file("run,evt,event_id")), HasSubstr("either 'event_id' or 'evt'"));
  EXPECT_THAT(errorFor(file("run,lumi,my_event")), HasSubstr("if 'my_event' numbers the events"));
}

TEST_F(Csv, HitsNeedOnlyTheirLocalColumns) {
  const Contents contents = read("module,x_local,y_local,var_x_local,var_y_local\n3,0.5,-1,1e-6,2E-06\n");
  ASSERT_THAT(contents.numbers, ElementsAre(0));
  const auto& hits = contents.event(0).hits;
  EXPECT_EQ(hits.varYLocal[0], 2e-6F);
  EXPECT_EQ(hits.sizeY[0], 0);
  EXPECT_TRUE(hits.x.empty());
}

TEST_F(Csv, AFaultNamesItsLineAndCause) {
  const std::string digis = "event,module,row,column,adc\n";
  EXPECT_THAT(errorFor("a,b\n1,2\n"), HasSubstr("names the column 'module'"));
  EXPECT_THAT(errorFor("module,row,adc\n"), HasSubstr("in.csv:1: the header lacks the column 'column'"));
  EXPECT_THAT(errorFor("module,row,column,adc,note\r1,2,3,4,a\r"), HasSubstr("CR alone"));
  EXPECT_THAT(errorFor("module,row,row,column,adc\n"), HasSubstr("'row' comes twice"));
  EXPECT_THAT(errorFor("module,x_local,y_local,var_x_local,var_y_local,x\n"), HasSubstr("lacks the column 'y'"));
  EXPECT_THAT(errorFor("module;x_local;y_local;var_x_local;var_y_local\n1;0,5;1;1;1\n"), HasSubstr("decimal point"));
  EXPECT_THAT(errorFor(digis + "0,1,2,3\n"), HasSubstr(":2: 4 fields, where the header has 5"));
  EXPECT_THAT(errorFor(digis + "0,70000,2,3,4\n"), HasSubstr(":2: module is '70000'"));
  EXPECT_THAT(errorFor(digis + "0,1,2,3,4\n1,1,2,3,4\n0,1,2,3,4\n"), HasSubstr(":4: event 0 comes again"));
}

}  // namespace
}  // namespace hairtrigger
