#include "command_line.hpp"

#include "base/text.hpp"
#include "core/particles.hpp"
#include "core/spelling.hpp"
#include "options.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <span>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses track of a std::function within CLI11.
namespace substep::app {
namespace {

render::Size parse_size(const std::string& text) {
  // The largest texture on most GPUs.
  constexpr double longest_side = 16'384;
  const auto side = [&](std::string_view digits) {
    const double pixels = parse_number(digits).value_or(0.0);
    if (pixels >= 16 && pixels <= longest_side && pixels == std::floor(pixels)) return static_cast<int>(pixels);
    throw InputError("--size must be WIDTHxHEIGHT, each from 16 to 16384 pixels, not '" + excerpt(text) + "'");
  };
  const std::size_t cross = std::min(text.find_first_of("xX"), text.size());
  return {side(text.substr(0, cross)), side(text.substr(std::min(cross + 1, text.size())))};
}

std::vector<std::string> after_auto(std::span<const std::string_view> names) {
  std::vector<std::string> words{"auto"};
  words.insert(words.end(), names.begin(), names.end());
  return words;
}

void add_device(Options& options, std::optional<std::string>& device) {
  options.text("--device", "INDEX|NAME", "The OpenCL device, from `substep devices`", device);
}

void add_json(Options& options, bool& json) {
  options.flag("--json", "Print one JSON object on standard output", json);
}

void add_scene(CLI::App& command, SceneOptions& scene) {
  command.add_option("SCENE", scene.scene, "A name from `substep scenes`, or a .toml file (default: galaxy)")
      ->type_name("");
  Options options(command, "Scene");
  options.count({.key = "--particles",
                 .help = "How many (default: sized to the device)",
                 .unit = "N",
                 .min = 1,
                 .max = static_cast<double>(sim::most_particles)},
                scene.particles);
  options.count({.key = "--seed", .help = "Seed of the initial particles", .unit = "S"}, scene.seed);
  command.add_option("--set", scene.assignments, "Set parameters; `substep scenes SCENE` lists them")
      ->type_name("KEY=VALUE")
      ->group("Scene");
  add_device(options, scene.device);
  options.text("--load", "FILE", "Take the particles from a table, PLY, XYZ and others, or resume a checkpoint",
               scene.load);
  options.text("--columns", "NAMES", "What a table's columns are, such as x,y,z,vx,vy,vz", scene.columns);
  options.text(
      "--save", "FILE",
      "At the end, write particles (.csv, .tsv, .ply, .vtp), a field (.npy, .png, .jpg) or a checkpoint (.substep)",
      scene.save);
  options.count({.key = "--save-every", .help = "Save every K steps too", .unit = "K", .min = 1}, scene.save_every);
  options.text("--log", "FILE.csv", "Write the step, the time and every metric as the run goes", scene.log);
  options.count({.key = "--log-every", .help = "The steps between the log's rows", .unit = "K", .min = 1},
                scene.log_every);
}

void add_stop(Options& options, StopOptions& stop, const std::string& steps_help) {
  options.count({.key = "--steps", .help = steps_help, .unit = "K"}, stop.steps);
  options.number(
      {.key = "--until", .help = "Stop at the step nearest this simulated time", .unit = "TIME", .max = 1e300},
      [&stop](double time) { stop.until = time; });
}

void add_pacing(CLI::App& command, RunCommand& run) {
  Options options(command, "Pacing");
  options.number(
      {.key = "--fps", .help = "Target rate (default: the monitor's)", .unit = "HZ", .min = 0.1, .max = 10'000},
      [&run](double rate) { run.rate = Hertz{rate}; });
  options.number({.key = "--vsync",
                  .help = "Wait for the display (default: on); variable is for G-Sync and FreeSync",
                  .words = {"off", "on", "variable"}},
                 [&run](double index) { run.vsync = static_cast<Vsync>(index); });
  options.choice("--smooth", "Draw each frame between steps, at its own moment (default: on)", std::array{"off", "on"},
                 run.smooth);
  options.number(
      {.key = "--budget-ms",
       .help = "Device time for steps in each frame (default: auto)",
       .unit = "MS|auto",
       .min = 0.001,
       .max = 1e6,
       .words = {"auto"}},
      [&run](double budget) { run.budget = budget > 0.0 ? std::optional(Milliseconds{budget}) : std::nullopt; });
  options.number({.key = "--pacing",
                  .help = "How many steps a frame gets (default: the scene's)",
                  .words = {pacing_names.begin(), pacing_names.end()}},
                 [&run](double index) { run.pacing = static_cast<Pacing>(index); });
  options.count(
      {.key = "--steps-per-frame", .help = "The count in fixed pacing; otherwise a cap", .unit = "K", .min = 1},
      run.steps_per_frame);
  options.choice("--loop", "Substep's loop, or one to compare it with", loop_names, run.loop);

  options.number(
      {.key = "--handoff", .help = "How snapshots reach OpenGL (default: auto)", .words = after_auto(handoff_names)},
      [&run](double index) {
        run.handoff = index > 0 ? std::optional(static_cast<HandoffPath>(index - 1)) : std::nullopt;
      });
}

void add_run(CLI::App& command, RunCommand& run) {
  add_scene(command, run.scene);
  add_pacing(command, run);

  Options view(command, "View and length");
  view.flag("--offscreen", "Draw with no window (for 5 s, unless told otherwise)", run.offscreen);
  view.text("--size", "WxH", "In pixels (default: 1280x720)",
            [&run](const std::string& text) { run.size = parse_size(text); });
  view.number(
      {.key = "--quality", .help = "Of the drawing (default: auto)", .words = after_auto(render::quality_names)},
      [&run](double index) {
        run.quality = index > 0 ? std::optional(static_cast<render::Quality>(index - 1)) : std::nullopt;
      });
  view.number({.key = "--panels", .help = "The overlay's form (default: as you left it)", .words = {"full", "compact"}},
              [&run](double index) { run.compact = index > 0; });
  view.flag("--no-overlay", "Start with the panels hidden", run.overlay, false);
  view.flag("--timeline", "Start with the timeline open", run.timeline);
  view.count({.key = "--frames", .help = "Stop after this many frames", .unit = "N", .min = 1}, run.frames);
  view.number({.key = "--seconds", .help = "Stop after this long", .unit = "S", .min = 0.001, .max = 1e9},
              [&run](double seconds) { run.seconds = Seconds{seconds}; });
  add_stop(view, run.stop, "Stop after exactly this many steps");

  Options output(command, "Output");
  output.text("--capture", "FILE.csv", "Record every frame's timings", run.capture);
  output.text("--trace", "FILE.json", "Record every command, for Perfetto", run.trace);
  output.number(
      {.key = "--capture-seconds", .help = "End each recording after this long", .unit = "S", .min = 0.001, .max = 1e9},
      [&run](double seconds) { run.capture_seconds = Seconds{seconds}; });
  output.text("--screenshot", "FILE.png", "Save the last frame, as .png, .jpg, .bmp or .tga", run.screenshot);
  output.text("--video", "FILE.mp4", "Make a video or a .gif, through ffmpeg; --seconds and --fps are the video's",
              run.video);
  add_json(output, run.json);
}

void add_simulate(CLI::App& command, SimulateCommand& simulate) {
  add_scene(command, simulate.scene);
  Options options(command, "Options");
  add_stop(options, simulate.stop, "How many steps; 0 only converts. It or --until is required");
  add_json(options, simulate.json);
}

void add_bench(CLI::App& command, BenchCommand& bench) {
  command.add_option("GROUP", bench.groups, "From docs/performance.md (default: all)")->type_name("");
  Options options(command, "Options");
  add_device(options, bench.device);
  options.number(
      {.key = "--seconds", .help = "The length of each paced run (default: 5)", .unit = "S", .min = 0.1, .max = 3600},
      [&bench](double seconds) { bench.seconds = Seconds{seconds}; });
  options.flag("--window", "Draw in a window, and not offscreen", bench.window);
  options.number({.key = "--display",
                  .help = "The one model of a display for the vsync group (default: five usual ones)",
                  .words = {validation::display_kind_names.begin(), validation::display_kind_names.end()}},
                 [&bench](double index) { bench.displays = {static_cast<validation::DisplayKind>(index)}; });
  options.number({.key = "--refresh", .help = "The one rate of that display", .unit = "HZ", .min = 20, .max = 1000},
                 [&bench](double rate) { bench.refresh_rate = Hertz{rate}; });
  add_json(options, bench.json);
}

void add_report(CLI::App& command, ReportCommand& report) {
  command
      .add_option("CAPTURE", report.captures,
                  "From Substep, PresentMon, MangoHud, FRAPS or CapFrameX; a second is compared with the first")
      ->type_name("")
      ->expected(1, 2)
      ->required();
  Options options(command, "Options");
  options.text("--html", "FILE", "Write a page with plots", report.html);
  options.number({.key = "--fail-above",
                  .help = "Exit with 1 if the second capture is this much worse",
                  .unit = "PERCENT",
                  .max = 1e6},
                 [&report](double percent) { report.fail_above_percent = percent; });
  command.add_option("--export", report.export_to, "Write the frames in another tool's format")
      ->type_name("presentmon|mangohud FILE")
      ->expected(2)
      ->allow_extra_args(false)
      ->group("Options");
  options.number(
      {.key = "--fps", .help = "The target rate, for files that give none", .unit = "HZ", .min = 0.1, .max = 10'000},
      [&report](double rate) { report.rate = Hertz{rate}; });
  add_json(options, report.json);
}

void add_record(CLI::App& command, RecordCommand& record) {
  command.footer("The program and its arguments come last, after --. Its exit status becomes this command's.");
  command.add_option("PROGRAM", "Any program that uses OpenCL")->type_name("")->expected(0, -1);
  Options options(command, "Options");
  options.text("--capture", "FILE.csv", "Where the frames go (default: substep-DATE-TIME.csv)", record.capture);
  options.text("--trace", "FILE.json", "Record every timed command, for Perfetto", record.trace);
  options.text("--html", "FILE.html", "Write the report as a page with plots", record.html);
  layer::RecordingOptions& recording = record.recording;
  options.number({.key = "--pace",
                  .help = "Hold enqueues back while a queue has this much work pending",
                  .unit = "MS",
                  .min = 0.1,
                  .max = 10'000},
                 [&recording](double limit) { recording.pace = Milliseconds{limit}; });
  options.number({.key = "--fps",
                  .help = "The rate that a frame is late against (default: 60)",
                  .unit = "HZ",
                  .min = 0.1,
                  .max = 10'000},
                 [&recording](double rate) { recording.rate = Hertz{rate}; });
  options.number({.key = "--frame-end",
                  .help = "The call that ends a frame (default: auto)",
                  .words = after_auto(layer::frame_end_names)},
                 [&recording](double index) {
                   recording.frame_end =
                       index > 0 ? std::optional(static_cast<layer::FrameEnd>(index - 1)) : std::nullopt;
                 });
  options.flag("--every-command", "Time every command and not a sample, which slows small kernels",
               recording.every_command);
}

void add_launch_loop(CLI::App& command, LaunchLoopCommand& loop) {
  Options options(command, "Options");
  add_device(options, loop.device);
  options.number({.key = "--seconds", .max = 3600}, [&loop](double seconds) { loop.seconds = Seconds{seconds}; });
  options.count({.key = "--rounds"}, loop.rounds);
  options.flag("--profiling", "", loop.profiling);
  options.flag("--by-clock", "", loop.by_clock);
}

void add_doctor(CLI::App& command, DoctorCommand& doctor) {
  Options options(command, "Options");
  options.text("PROBLEM", "", "backlog, start-lag, tiny-copy, flush, readback or driver (default: all)",
               doctor.problem);
  add_device(options, doctor.device);
  options.count(
      {.key = "--bytes", .help = "The size of what is read, copied or shared", .unit = "N", .min = 1, .max = 1U << 30U},
      doctor.bytes);
  options.number({.key = "--seconds",
                  .help = "About how long each experiment runs (default: 2)",
                  .unit = "S",
                  .min = 0.05,
                  .max = 600},
                 [&doctor](double seconds) { doctor.seconds = Seconds{seconds}; });
  add_json(options, doctor.json);
}

void add_new(CLI::App& command, NewCommand& start) {
  command.add_option("DIR", start.folder, "The folder to write them in")->type_name("")->required();
  const std::vector<std::string> templates{"particles", "grid", "image", "force"};
  Options(command, "Options")
      .number(
          {.key = "--template", .help = "What to start from (default: particles)", .words = templates},
          [&start, templates](double index) { start.template_name = templates.at(static_cast<std::size_t>(index)); });
}

void add_validate(CLI::App& command, ValidateCommand& validate) {
  command.add_option("EXPERIMENT", validate.experiments, "From docs/validation.md (default: all)")->type_name("");
  Options options(command, "Options");
  add_device(options, validate.device);
  options.number({.key = "--size", .help = "Of the experiments (default: full on a GPU)", .words = {"small", "full"}},
                 [&validate](double index) { validate.full = index > 0; });
  options.text("--plots", "DIR", "Write a plot of each experiment", validate.plots);
  add_json(options, validate.json);
}

void refuse_leftovers(const CLI::App& command) {
  const std::vector<std::string> leftovers = command.remaining();
  if (leftovers.empty()) return;
  const std::string word = leftovers.front().substr(0, leftovers.front().find('='));
  const std::string hint = "; see `substep " + command.get_name() + " --help`";
  if (!word.starts_with('-')) throw InputError("unexpected argument '" + excerpt(word) + "'" + hint);

  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) flags.push_back(option->get_name());
  const std::optional<std::string> meant = sim::nearest(word, flags);
  throw InputError("unknown option '" + excerpt(word) + "'" + (meant ? "; did you mean '" + *meant + "'?" : hint));
}

// CLI11 hands the words after `--` to the wrong command, or takes the mark for the end of a list. So the mark becomes a
// flag that does nothing, and the words after it, which are all names of files, are kept from looking like options.
constexpr const char* end_of_options = "--end-of-options";

bool mark_end_of_options(std::vector<std::string>& arguments) {
  auto word = std::find(arguments.begin(), arguments.end(), "--");
  if (word == arguments.end()) return false;
  for (*word++ = end_of_options; word != arguments.end(); ++word) {
    if (word->starts_with('-')) word->insert(0, "./");
  }
  return true;
}

// The words after `--` are another program's, and must reach it as they are.
std::vector<std::string> take_program(std::vector<std::string>& arguments) {
  const auto mark = std::find(arguments.begin(), arguments.end(), "--");
  if (mark == arguments.end()) return {};
  std::vector<std::string> program(mark + 1, arguments.end());
  arguments.erase(mark, arguments.end());
  return program;
}

void check_program(const CLI::App& command, const std::vector<std::string>& program) {
  if (!program.empty() && command.count("PROGRAM") == 0) return;
  throw InputError(fmt::format("name the program after --, as in `substep {} --pace 8 -- ./my-program ARGUMENTS`",
                               command.get_name()));
}

}  // namespace

std::optional<Command> parse_command_line(std::vector<std::string> arguments) {
  CLI::App app("Substep: a real-time particle engine. With no command, it runs a scene in a window.", "substep");
  app.set_version_flag("--version", "substep " SUBSTEP_VERSION);
  app.footer("`substep COMMAND --help` lists a command's options.");
  app.get_formatter()->column_width(34);
  app.allow_extras();
  app.require_subcommand(0, 1);

  const std::string first = arguments.empty() ? "" : arguments.front();
  const bool runs_program = first == "record" || first == "watch";
  const std::vector<std::string> program = runs_program ? take_program(arguments) : std::vector<std::string>();

  std::array<Command, 12> commands{RunCommand{},
                                   SimulateCommand{},
                                   BenchCommand{},
                                   DevicesCommand{},
                                   ScenesCommand{},
                                   ReportCommand{},
                                   DoctorCommand{},
                                   NewCommand{},
                                   ValidateCommand{},
                                   RecordCommand{.program = program},
                                   RecordCommand{.program = program, .window = true},
                                   LaunchLoopCommand{}};
  const std::array<CLI::App*, commands.size()> parsers{
      app.add_subcommand("run", "Run a scene, drawing it as it goes"),
      app.add_subcommand("simulate", "Run a scene flat out, with no drawing"),
      app.add_subcommand("bench", "Measure every published figure, beside its baseline"),
      app.add_subcommand("devices", "List the OpenCL devices"),
      app.add_subcommand("scenes", "List the built-in scenes, or one scene's parameters"),
      app.add_subcommand("report", "Summarise a capture, or compare two"),
      app.add_subcommand("doctor", "Look for the five usual timing problems on this driver"),
      app.add_subcommand("new", "Write a scene and a kernel to start your own from"),
      app.add_subcommand("validate", "Check the solvers against published results"),
      app.add_subcommand("record", "Run any OpenCL program, and say why its frames are slow"),
      app.add_subcommand("watch", "The same, with its timings live in a window"),
      app.add_subcommand("launch-loop")->group("")};
  add_run(*parsers[0], std::get<RunCommand>(commands[0]));
  add_simulate(*parsers[1], std::get<SimulateCommand>(commands[1]));
  add_bench(*parsers[2], std::get<BenchCommand>(commands[2]));
  Options devices(*parsers[3], "Options");
  add_json(devices, std::get<DevicesCommand>(commands[3]).json);
  Options scenes(*parsers[4], "Options");
  scenes.text("SCENE", "", "A name, or a .toml file", std::get<ScenesCommand>(commands[4]).scene);
  add_json(scenes, std::get<ScenesCommand>(commands[4]).json);

  add_report(*parsers[5], std::get<ReportCommand>(commands[5]));
  add_doctor(*parsers[6], std::get<DoctorCommand>(commands[6]));
  add_new(*parsers[7], std::get<NewCommand>(commands[7]));
  add_validate(*parsers[8], std::get<ValidateCommand>(commands[8]));
  add_record(*parsers[9], std::get<RecordCommand>(commands[9]));
  add_record(*parsers[10], std::get<RecordCommand>(commands[10]));
  add_launch_loop(*parsers[11], std::get<LaunchLoopCommand>(commands[11]));

  const bool named = std::any_of(parsers.begin(), parsers.end(), [&](CLI::App* p) { return p->get_name() == first; });
  if (!named && first != "-h" && first != "--help" && first != "--version") arguments.insert(arguments.begin(), "run");
  for (CLI::App* parser : parsers) parser->add_flag(end_of_options)->group("");
  const bool marked = mark_end_of_options(arguments);

  try {
    std::reverse(arguments.begin(), arguments.end());  // The order that CLI11 takes them in.
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    for (const CLI::App* parser : parsers) refuse_leftovers(*parser);  // A misspelt option explains a missing one.
    throw InputError(error.what());
  }
  const auto used = std::ranges::find_if(parsers, [](CLI::App* p) { return p->parsed(); });
  if (marked && (*used)->count(end_of_options) == 0) throw InputError("the option before -- has no value");
  if (runs_program) check_program(**used, program);
  refuse_leftovers(**used);
  refuse_leftovers(app);
  return commands.at(static_cast<std::size_t>(used - parsers.begin()));
}

}  // namespace substep::app
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
