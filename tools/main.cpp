// The command line: picks a subcommand, fills in its options, and turns its failures into an exit status.
#include <fmt/ranges.h>
#include <malloc.h>
#include <sys/prctl.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <csignal>

#include "config/config.hpp"
#include "monitoring/log.hpp"
#include "protocol/message.hpp"
#include "tools/command.hpp"

namespace hairtrigger {
namespace {

constexpr int kFailure = 1, kWrongCall = 2;

struct Subcommand {
  const char* name;
  std::unique_ptr<Command> (*make)();
  const char* summary;
};

constexpr std::array kSubcommands{
    Subcommand{"serve", serveCommand, "Run the daemon: events in and results out, over ZeroMQ"},
    Subcommand{"process", processCommand, "Reconstruct a file, with no sockets"},
    Subcommand{"replay", replayCommand, "Send a file's events to a daemon"},
    Subcommand{"record", recordCommand, "Store the events or results from a socket"},
    Subcommand{"missing", missingCommand, "List the events that have no result, and save them to be sent again"},
    Subcommand{"merge", mergeCommand, "Join the results of shards, or of a farm, into one recording"},
    Subcommand{"keygen", keygenCommand, "Make a pair of CURVE keys"},
    Subcommand{"dump", dumpCommand, "Show a file's messages, or write its results as CSV"},
    Subcommand{"simulate", simulateCommand, "Make a recording of simulated events, and their truth"},
    Subcommand{"rates", ratesCommand, "Estimate the rates of a menu's paths from a file"},
    Subcommand{"bench", benchCommand, "Measure throughput and latency"},
    Subcommand{"describe", describeCommand, "Write the pixel detector in use as YAML and CSV files"},
    Subcommand{"check-config", checkConfigCommand, "Check the settings and print all that are in force"},
};

CLI::Validator numberCheck(bool positive) {
  const auto check = [positive](const std::string& text) -> std::string {
    const double value = std::strtod(text.c_str(), nullptr);
    if (std::isfinite(value) && (positive ? value > 0 : value >= 0)) return "";
    return text + (positive ? " is not a number above 0" : " is not a number from 0 up");
  };
  return {check, ""};
}

template <class T>
void declare(CLI::App& app, const Option& option, T& target) {
  if constexpr (std::is_same_v<T, bool>) {
    app.add_flag(option.name, target, option.help);
  } else {
    const bool isList = std::is_same_v<T, std::vector<std::string>>;
    const std::string name = option.name.substr(0, option.name.find(' '));
    CLI::Option* added = app.add_option(name, target, option.help);
    added->required(option.rule == Option::required)->allow_extra_args(isList && !option.name.starts_with('-'));
    if (option.rule != Option::required && target != T{}) added->capture_default_str();
    if (std::is_arithmetic_v<T> || std::is_same_v<T, std::optional<double>>)
      added->check(numberCheck(option.rule == Option::positive));
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices).description(""));
    added->type_name(option.choices.empty() ? option.name.substr(std::min(name.size() + 1, option.name.size()))
                                            : fmt::format("{{{}}}", fmt::join(option.choices, ",")));
  }
}

/// The cause, and then how the program or its subcommand is called.
std::string wrongCallMessage(const CLI::App* app, const CLI::Error& error) {
  const auto chosen = app->get_subcommands();
  if (chosen.empty()) return fmt::format("{}\n\n{}", error.what(), app->help());
  const std::string call = "hairtrigger " + chosen.front()->get_name();
  const bool takesSettings = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr &&
                             chosen.front()->get_option_no_throw("--config") != nullptr;
  return fmt::format("{}\n{}{}`{} --help` lists the options.\n", error.what(),
                     CLI::Formatter().make_usage(chosen.front(), call),
                     takesSettings ? "Settings are given as --config FILE or --set KEY=VALUE. " : "", call);
}

void tuneProcess() {
  // By default malloc maps each event-sized block anew and returns it at once, at a page fault for every 4 kB.
  // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
  std::signal(SIGXFSZ, SIG_IGN);     // so that a write past the size limit fails, and is reported like a full disk
  prctl(PR_SET_TIMERSLACK, 1000UL);  // ns; the default of 50 us would blur paced sending
}

int run(int argc, char** argv) {
  CLI::App app("A low-latency trigger: pixel and ECAL data in; tracks, vertices, clusters and decisions out.",
               "hairtrigger");
  app.failure_message(wrongCallMessage);
  app.set_version_flag("--version", "hairtrigger " + std::string(thisProgramVersion()));
  app.require_subcommand(0, 1);
  std::map<std::string, std::unique_ptr<Command>> commands;
  for (const auto& [name, make, summary] : kSubcommands) {
    CLI::App& subcommand = *app.add_subcommand(name, summary);
    for (const Option& option : (commands[name] = make())->options()) {
      std::visit([&](auto* target) { declare(subcommand, option, *target); }, option.target);
    }
  }
  app.footer("`hairtrigger SUBCOMMAND --help` lists a subcommand's options.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongCall;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kWrongCall;
  }
  tuneProcess();
  const int status = commands.at(app.get_subcommands().front()->get_name())->run();
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the output");
  return status;
}

int fail(const std::exception& error, int status) {
  logError(error.what());
  return status;
}

int exitStatus(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const ConfigError& error) {
    return fail(error, kWrongCall);
  } catch (const std::invalid_argument& error) {
    return fail(error, kWrongCall);
  } catch (const std::exception& error) {
    return fail(error, kFailure);
  }
}

}  // namespace
}  // namespace hairtrigger

int main(int argc, char** argv) { return hairtrigger::exitStatus(argc, argv); }
