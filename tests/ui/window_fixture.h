#pragma once

#include "core/files/trial_file.h"
#include "tests/ui/driver.h"

#include <QTemporaryDir>
#include <gtest/gtest.h>

namespace midcourse {

class Window : public testing::Test {
protected:
    void SetUp() override {
        window.resize(1280, 720);
        window.show();
        settle();
    }

    void openExample(const QString& name) {
        window.open(":/examples/" + name + ".trial.json");
        settle();
    }
    void goTo(const QString& page) const {
        trigger(window, page);
        settle();
    }
    void saveAs(const QString& path) const {
        withDialogs([&] { trigger(window, "Save as"); }, {choosingFile(path)});
    }
    Document& document() const { return window.workspace()->document(); }
    const Endpoint& endpoint() const { return document().trial().endpoints.front(); }

    static testing::AssertionResult says(const QWidget& root, const std::string& words) {
        settle();
        const std::string text = visibleText(root);
        return text.find(words) != std::string::npos ? testing::AssertionSuccess()
                                                     : testing::AssertionFailure() << words << " is not among:\n"
                                                                                   << text;
    }
    /// Presses the dialog's main button once its results are in.
    static void confirm(const QDialog& dialog, const QString& button) {
        settle();
        click(dialog, button);
    }

    QTemporaryDir folder;
    QString file = folder.filePath("a.trial.json");
    MainWindow window;
};

} // namespace midcourse
