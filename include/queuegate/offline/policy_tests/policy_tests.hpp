#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queuegate/offline/check.hpp"

// Documents of kind Test.
namespace queuegate::offline {

struct TestSubmission {
  Document document;
  Submitter submitter;
  std::int64_t count = 1;
  Position source;
};

struct TestCase {
  // "document's name/case's name".
  std::string name;
  TestSubmission subject;
  std::vector<TestSubmission> existing;
  std::vector<Document> state;
  std::optional<Time> time;
  // The case's `expect`, which can locate its own fields.
  Document test;
  std::string expect_pointer;
};

struct TestCases {
  std::vector<TestCase> cases;
  Problems problems;
};

// Reads the files that the tests name. Documents of other kinds are manifests, and are passed over.
TestCases read_tests(const Documents& documents);

struct TestOutcome {
  // Each shows expected against actual. Empty if the case passed.
  Problems mismatches;
  Findings findings;
};

// `policy` is what `policy_documents` load as. It is loaded again for a state with Kueue's objects.
TestOutcome run_test(const TestCase& test, const Documents& policy_documents, const PolicyPtr& policy,
                     Time now);

}  // namespace queuegate::offline
