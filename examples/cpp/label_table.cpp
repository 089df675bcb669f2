// Fits a model to a partly labelled table, saves it, loads it, and predicts the first row.
#include <iostream>
#include <ulmus/ulmus.hpp>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: label_table TABLE MODEL\n";
    return 2;
  }
  try {
    const ulmus::DataFile table(argv[1]);
    ulmus::fit(ulmus::Context{}, table.samples(), table.labels()).model.save(argv[2]);

    const ulmus::Model model = ulmus::Model::load(argv[2]);
    std::cout << "Row 1 is a " << model.classes()[model.predict(table.samples())[0]] << '\n';
  } catch (const ulmus::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
