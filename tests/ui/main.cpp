#include "tests/ui/driver.h"

#include <QApplication>
#include <gtest/gtest.h>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    midcourse::isolateApplication();
    const QApplication application(argc, argv);
    QLocale::setDefault(QLocale(QLocale::English, QLocale::UnitedKingdom));
    midcourse::styleApplication();
    return RUN_ALL_TESTS();
}
