add_library(midcourse_ui STATIC)
midcourse_unit(midcourse_ui forms forms import outcomes plan)
midcourse_unit(midcourse_ui window .)
midcourse_optimise_lightly(midcourse_ui)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
target_sources(midcourse_ui PRIVATE ${headers})
if(MIDCOURSE_SMALL_UNITS)
  midcourse_precompile(midcourse_ui <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit>
                       <QPainter> <QPushButton> <QSpinBox> <QUndoStack> document/document.h)
endif()
set_target_properties(midcourse_ui PROPERTIES AUTOMOC ON)
target_link_libraries(midcourse_ui PUBLIC midcourse_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB examples CONFIGURE_DEPENDS ${resources}/examples/*.trial.json)
qt_add_resources(midcourse_ui resources PREFIX / BASE ${resources} FILES ${examples} ${resources}/midcourse.svg
                 ${resources}/reference-values.json)
