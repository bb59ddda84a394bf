#include "app/command.h"
#include "app/progress.h"
#include "core/numerics/job.h"
#include "core/report/plain_text.h"
#include "ui/main_window.h"
#include "ui/theme.h"

#include <QApplication>
#include <QLoggingCategory>
#include <QScreen>

#include <iostream>
#include <sstream>

namespace midcourse {
namespace {

constexpr int badInput = 2;

std::vector<Command> allCommands() {
    std::vector<Command> all;
    for (const auto& group :
         {monitorCommands(), recordCommands(), designCommands(), importCommands(), outputCommands()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

std::string usage() {
    std::string text = "Midcourse: Bayesian interim monitoring of clinical trials\n\n"
                       "Usage: midcourse [FILE]           open the window\n"
                       "       midcourse COMMAND ...      run a command; none needs a display\n"
                       "       midcourse COMMAND --help   list its options\n"
                       "       midcourse --version\n\nCommands:\n";
    for (const Command& command : allCommands())
        text += QString("  %1%2\n")
                    .arg(QString(command.name) + " " + command.arguments.join(' '), -24)
                    .arg(command.summary)
                    .toStdString();
    return text;
}

int complain(const std::string& message) {
    std::istringstream lines(message);
    for (std::string line; std::getline(lines, line);)
        std::cerr << "midcourse: " << printable(line) << "\n";
    return badInput;
}

int runCommand(const Command& command) {
    QCommandLineParser parser;
    parser.setApplicationDescription(command.summary);
    parser.addOptions(command.options);
    parser.addOptions({{"json", "Print JSON with unrounded numbers."},
                       {"timing", "Add the seconds that the computation took."},
                       {{"h", "help"}, "Show this help."}});
    parser.addPositionalArgument(command.name, command.summary,
                                 QString(command.name) + " " + command.arguments.join(' '));
    QStringList arguments = QCoreApplication::arguments();
    arguments.removeAt(1);
    if (!parser.parse(arguments))
        return complain(parser.errorText().toStdString());
    if (parser.isSet("help")) {
        std::cout << parser.helpText().section("\nArguments:", 0, 0).toStdString();
        return 0;
    }
    const qsizetype extra = parser.positionalArguments().size() - command.arguments.size();
    if (extra < 0 || (extra > 0 && !command.arguments.join("").endsWith("...")))
        return complain(std::string("usage: midcourse ") + command.name + " " +
                        command.arguments.join(' ').toStdString() + " [options]");
    Job job{false, progressReporter()};
    const JobScope scope(&job);
    Invocation call(parser);
    try {
        const int status = command.run(call);
        return std::cout.flush() ? status : complain("the output could not be written");
    } catch (const Refusal& refusal) {
        return complain(refusal.what());
    } catch (const MissingAssumption& missing) {
        return complain(std::string(missing.field()) + ": is needed. " + missing.what());
    } catch (const NoResult& reason) {
        return complain(reason.what());
    } catch (const std::bad_alloc&) {
        return complain("there is not enough memory for this computation");
    }
}

/// Windows and macOS always have a screen, and their offscreen platform has no fonts.
constexpr bool displayIsOptional =
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    true;
#else
    false;
#endif

int runCommand(const Command& command, int argc, char** argv) {
    QCoreApplication::setApplicationVersion(MIDCOURSE_VERSION);
    if (!command.draws) {
        const QCoreApplication application(argc, argv);
        return runCommand(command);
    }
    if (displayIsOptional)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // Qt remarks on a missing desktop session, which a command does not need.
    QLoggingCategory::setFilterRules("default.warning=false");
    const QApplication application(argc, argv);
    return runCommand(command);
}

int runWindow(int argc, char** argv) {
    if (displayIsOptional &&
        std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty))
        return complain("there is no display to open the window on; --help lists the commands, which need none");
    const QApplication application(argc, argv);
    QApplication::setApplicationVersion(MIDCOURSE_VERSION);
    styleApplication();
    MainWindow window;
    if (argc > 1)
        window.open(QApplication::arguments().at(1));
    // A window as high as the screen would lose its foot, and the notices there, to its title bar.
    constexpr int frame = 40;
    if (window.height() + frame > window.screen()->availableSize().height())
        window.showMaximized();
    else
        window.show();
    return QApplication::exec();
}

} // namespace
} // namespace midcourse

int main(int argc, char** argv) {
    using namespace midcourse;
    const std::string first = argc > 1 ? argv[1] : "";
    if (first == "--help" || first == "-h" || first == "--version") {
        std::cout << (first == "--version" ? "midcourse " MIDCOURSE_VERSION "\n" : usage());
        return 0;
    }
    for (const Command& command : allCommands())
        if (first == command.name)
            return runCommand(command, argc, argv);
    if (argc > 2 || first.starts_with('-'))
        return complain(first + " is not a command; --help lists them");
    return runWindow(argc, argv);
}
