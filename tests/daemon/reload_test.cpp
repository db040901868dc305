// SIGHUP, with a real daemon.
#include "tests/daemon/running_service.hpp"

namespace hairtrigger {
namespace {

using testing::HasSubstr;

struct Reload : RunningService {
  void reload(Program& daemon, const std::string& yaml) {
    configure(yaml);
    daemon->signal(SIGHUP);
    daemon.awaitLog(fmt::format(", reload {}\n", ++reloads));
  }

  [[nodiscard]] std::string stored(uint64_t id) const {
    return fmt::format("{}/configurations/{:016x}.yaml", state, id);
  }

  /// Runs the events again with each stored configuration, and returns how many the results name.
  [[nodiscard]] size_t expectReproducible(const std::vector<Message>& results) const {
    std::map<uint64_t, std::vector<Message>> byConfiguration;
    for (const Message& message : results) byConfiguration[resultOf(message).configuration].push_back(message);
    for (const auto& [id, made] : byConfiguration) {
      const std::string file = folder / std::to_string(id);
      RecordingWriter writer(file, "", IfExists::refuse);
      for (const Message& message : made) {
        writer.write(kEventTopic, event(message.envelope.id.event, message.envelope.id.lumiSection));
      }
      EXPECT_TRUE(bytesByEvent(made) == bytesByEvent(processed(file, stored(id)))) << stored(id);
    }
    return byConfiguration.size();
  }

  /// Of one event before a change to the conditions, and one after the reload.
  [[nodiscard]] std::vector<Message> resultsAround(const std::function<void()>& change) {
    Program daemon(serve());
    Consumer consumer(output);
    send(1);
    consumer.await("result", sent);
    change();
    reload(daemon, contentOf(config));
    send(1);
    auto results = consumer.await("result", sent);
    expectAllPublished(daemon);
    return results;
  }

  int reloads = 0;
};

TEST_F(Reload, AHundredUnderLoadLoseNothingAndMixNothing) {
  // The menu changes each time, and the reconstruction at each tenth.
  const auto version = [](int i) {
    return fmt::format("menu: {{Busy: {{require: [{{objects: tracks, min_count: {}}}]}}}}\n{}", 60 + (i % 2 * 40),
                       i / 10 % 2 == 0 ? "" : "tracks: {min_hits: 4}\nbeam_spot: {x: 0.01}");
  };
  configure(version(0));
  Program daemon(serve({"input.queue_mib=1"}));
  Consumer consumer(output);
  daemon.awaitLog("ready");
  std::jthread load([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (sent < consumer.size("result") + 4) send(1);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  for (int i = 1; i <= 100; ++i) {
    reload(daemon, version(i));
    const size_t before = consumer.size("result");
    if (i % 10 < 2) consumer.await("result", before + 5);
  }
  load = {};
  const auto results = consumer.await("result", sent);
  expectAllPublished(daemon);
  EXPECT_EQ(consumer.finish(), 0);
  EXPECT_EQ(bytesByEvent(results).size(), sent);
  EXPECT_EQ(expectReproducible(results), 4);
}

TEST_F(Reload, APrescaleColumnWaitsForTheNextSection) {
  const std::string menu = "menu: {All: {prescale: {open: 1, shut: 0}}}\nprescales: {columns: [open, shut], column: ";
  configure(menu + "open}");
  Program daemon(serve());
  Consumer consumer(output);
  send(3, 1);
  consumer.await("result", sent);
  reload(daemon, menu + "shut}");
  send(3, 1);
  send(3, 2);
  const auto results = consumer.await("result", sent);
  expectAllPublished(daemon);
  for (const Message& message : results) {
    EXPECT_EQ(resultOf(message).decision.accepted(0), message.envelope.id.lumiSection == 1);
  }
  for (const Message& message : consumer.await("summary", 2)) {
    const auto& summary = std::get<SectionSummary>(message.body);
    EXPECT_EQ(summary.configurations.at(0).column, summary.section == 1 ? "open" : "shut");
  }
  EXPECT_EQ(expectReproducible(results), 2);
}

TEST_F(Reload, ABadFileKeepsTheOldSettingsAndSaysWhy) {
  const std::string good = "menu: {All: {prescale: 1}}\n";
  configure(good);
  Program daemon(serve());
  Consumer consumer(output);
  const std::string id = daemon.awaitLog("configuration ");
  for (const auto& [yaml, reason] : std::map<std::string, std::string>{
           {good + "tracks: {min_hit: 4}", "config.yaml:2: tracks.min_hit: unknown key"},
           {"menu: {All: {prescale: -1}}", "config.yaml:1: menu.All.prescale"},
           {"menu: {All: {presc", "config.yaml:1: end of map"},
           {"", "removing the menu needs a restart"},
           {good + "tracks: {min_hits: 12}", "tracks.min_hits is 12"},
           {good + "conditions: {ecal: nowhere}", "nowhere"},
           {good + "input: {socket: pull}", "a change of input.socket needs a restart"},
           {good + "streams: {more: {endpoint: 'ipc://more'}}", "streams.more.endpoint needs a restart"}}) {
    configure(yaml);
    daemon->signal(SIGHUP);
    daemon.awaitLog(reason);
    send(1);
  }
  for (const Message& message : consumer.await("result", sent)) {
    EXPECT_EQ(fmt::format("{:016x}", resultOf(message).configuration), id);
  }
  reload(daemon, good);
  expectAllPublished(daemon);
}

TEST_F(Reload, ConditionsThatAreOverwrittenCanStillBeRecovered) {
  const std::string conditions = folder / "ecal";
  std::filesystem::create_directory(conditions);
  const auto calibrate = [&](double factor) {
    save(conditions + "/intercalibration.csv", fmt::format("detid,factor\n838861313,{}\n", factor));
  };
  calibrate(1.1);
  configure("conditions: {ecal: ecal}");
  const auto results = resultsAround([&] { calibrate(1.2); });
  std::filesystem::remove_all(conditions);
  EXPECT_EQ(expectReproducible(results), 2);
}

TEST_F(Reload, SoCanThoseOfADetectorThatKeepsItsId) {
  const auto align = [&](double radius) {
    save(folder / "modules.csv", fmt::format("module,layer,kind,sensor,x,y,z,ex_x,ex_y,ex_z,ey_x,ey_y,ey_z\n"
                                             "0,0,barrel,s,{},0,0,0,-1,0,0,0,-1\n1,1,barrel,s,7,0,0,0,-1,0,0,0,-1\n"
                                             "2,2,barrel,s,11,0,0,0,-1,0,0,0,-1\n",
                                             radius));
  };
  align(3);
  configure(
      "detector: {id: mine, modules: modules.csv,\n"
      "  sensors: [{name: s, rows: 160, columns: 104, pitch_x: 0.01, pitch_y: 0.02, thickness: 0.03}]}");
  const auto results = resultsAround([&] { align(3.1); });
  EXPECT_EQ(expectReproducible(results), 2);
}

}  // namespace
}  // namespace hairtrigger
