#include "queuegate/base/units/quantity.hpp"

#include <catch2/catch_test_macros.hpp>

#include "queuegate/base/units/resources.hpp"

using namespace queuegate;

TEST_CASE("quantities have the value that the API server gives them") {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"1.5", "1500m"},
      {"1000m", "1"},
      {"1k", "1000"},
      {"1024Mi", "1073741824"},
      {"1.5Gi", "1610612736"},
      {"0.5Ki", "512"},
      {"0.1Gi", "107374182400m"},
      {"0.0001", "1m"},
      {"0.1n", "1m"},
      {".5", "500m"},
      {"5.", "5"},
      {"1e3", "1000"},
      {"1E3", "1000"},
      {"1e+3", "1000"},
      {"1e-3", "1m"},
      {"1E", "1000000000000000000"},
      {"8Ei", "9223372036854775807"},
      {"10E", "10000000000000000000"},
      {"1e4294967296", "1"},
      {"+1", "1"},
      {"007", "7"},
      {".", "0"},
      {"-", "0"},
      {"m", "0"},
      {"Gi", "0"},
      {"-1", "-1"},
      {" 2 ", "2"},
      {"0e2000000000", "0"},
      {"1e-2000000000", "1m"},
      {"1e2000000000", "1000000000000000000000000000"}};
  for (const auto& [text, value] : rows) {
    CAPTURE(text);
    CHECK(Quantity::parse(text).value().str() == value);
  }
}

TEST_CASE("what the API server refuses is no quantity") {
  for (const char* text :
       {"", "1K", "1ki", "1mi", "1GB", "1 Gi", "1e", "1e1.5", "1e3Mi", "1.2.3", "Pi", "0x10", "1_000"}) {
    CAPTURE(text);
    CHECK_FALSE(Quantity::parse(text));
  }
  CHECK(quantity_hint("4GB") == "4G");
  CHECK(quantity_hint("4 gib") == "4Gi");
  CHECK(quantity_hint("lots").empty());
}

TEST_CASE("bytes print with their shortest exact suffix, and products do not wrap") {
  CHECK(Quantity::parse("1.5Gi").value().str("memory") == "1536Mi");
  CHECK(Quantity::parse("16G").value().str("memory") == "16G");
  const Quantity huge = Quantity::parse("4Ei").value().times(4);
  CHECK(huge > Quantity::parse("8Ei").value());
  CHECK(huge.str("memory") == "18446744073709551616");
  CHECK(huge.times(INT64_MAX).times(INT64_MAX) > huge);
}

TEST_CASE("resources combine name by name") {
  Resources sum{{"memory", Quantity::whole(1024)}, {"cpu", Quantity::whole(0)}};
  sum.fill_from({{"cpu", Quantity::whole(4)}, {"gpu", Quantity::whole(1)}});
  CHECK(sum.str() == "cpu 0, gpu 1, memory 1Ki");
  sum.raise_to({{"cpu", Quantity::whole(2)}, {"gpu", Quantity::whole(0)}});
  CHECK(sum.times(2).str() == "cpu 4, gpu 2, memory 2Ki");
  sum -= Resources(sum);
  CHECK(sum.all_zero());
}
