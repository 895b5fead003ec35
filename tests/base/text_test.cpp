#include "queuegate/base/text/text.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace queuegate;

TEST_CASE("a star crosses slashes and colons") {
  CHECK(glob_matches("system:*", "system:serviceaccount:a/b"));
  CHECK(glob_matches("a*b*", "aXbb"));
  CHECK(glob_matches("team-?", "team-1"));
  CHECK(glob_matches("*", ""));
  CHECK_FALSE(glob_matches("registry.example/*", "registry.example.evil/x"));
  CHECK_FALSE(glob_matches("", "a"));
}

TEST_CASE("only a near miss is suggested") {
  CHECK(closest("flavours", {"limits", "flavors"}) == "flavors");
  CHECK(closest("lnog", {"short", "long"}) == "long");
  CHECK(closest("c", {"b"}).empty());
  CHECK(closest("banana", {"limits", "flavors"}).empty());
}

TEST_CASE("names that are made label-safe stay apart") {
  CHECK(label_safe("alice") == "alice");
  CHECK(label_safe("a@b") != label_safe("a:b"));
  for (const std::string& name :
       Strings{"a@b", "@", "system:serviceaccount:a:b", std::string(300, 'x'), "é"}) {
    CHECK(is_label_value(label_safe(name)));
  }
}

TEST_CASE("label keys follow Kubernetes") {
  CHECK(is_label_key("nvidia.com/gpu.product"));
  CHECK(is_label_key("Disk_type"));
  for (const char* key : {"", "a/", "/a", "A.com/x", "a/b/c", "-a", "a..b/c"}) {
    CAPTURE(key);
    CHECK_FALSE(is_label_key(key));
  }
}

TEST_CASE("a user's text cannot start a line or steer a terminal") {
  CHECK(printable("a\nb\x1b[0m\xc2\x9b é") == "a\\nb\\x1b[0m\\u009b é");
}
