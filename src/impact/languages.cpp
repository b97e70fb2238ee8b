// The one list of languages.
#include <array>

#include "impact/builds/builds.hpp"
#include "impact/core/language.hpp"
#include "impact/go/go.hpp"
#include "impact/javascript/javascript.hpp"
#include "impact/python/python.hpp"
#include "impact/rust/rust.hpp"

namespace annals::impact {
namespace {

const Language* first_that(bool (Language::*claims)(std::string_view) const,
                           std::string_view path) {
  for (const Language* language : languages()) {
    if ((language->*claims)(path)) return language;
  }
  return nullptr;
}

}  // namespace

std::span<const Language* const> languages() {
  static const std::array all{&javascript(), &python(), &go(), &rust(), &cmake(), &jvm()};
  return all;
}

const Language* language_of_source(std::string_view path) {
  return first_that(&Language::is_source, path);
}

const Language* language_of_configuration(std::string_view path) {
  return first_that(&Language::is_configuration, path);
}

const Language* language_owning(std::string_view path) {
  const Language* language = language_of_source(path);
  return language != nullptr ? language : language_of_configuration(path);
}

const Language* language_scanning(std::string_view path) {
  return first_that(&Language::is_scanned, path);
}

bool has_test_name(std::string_view path) {
  return first_that(&Language::has_test_name, path) != nullptr;
}

std::optional<Outline> outline(std::string_view path, std::string_view content) {
  const Language* language = language_owning(path);
  return language != nullptr ? language->outline(path, content) : std::nullopt;
}

}  // namespace annals::impact
