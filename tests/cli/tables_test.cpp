// The files that hold saved results: tables of answers, and baselines.

#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

class Tables : public CommandLine {
 protected:
  Reply check_with(const std::string& table) const {
    folder.write("t.tsv", table);
    return dagwright("check accessor-taken-twice --expect t.tsv");
  }

  Reply compare_with(const std::string& baseline) const {
    folder.write("saved.json", baseline);
    return dagwright("compare chain --vary n=2,3 --baseline saved.json");
  }

  static void expect_refusal(const Reply& reply, const std::string& message) {
    EXPECT_EQ(reply.code, 2) << message;
    EXPECT_THAT(reply.error, HasSubstr(message));
  }

  const std::string header = "case\tpolicy\tverdict\tmust_find\tmust_not_find\n";
};

TEST_F(Tables, OfAnswersReadAlikeFromAnEditorOrASpreadsheet) {
  // {} is a finding that must be found, so a table that is misread would pass with either.
  for (const std::string& table : std::vector<std::string>{
           header + "accessor-taken-twice\tdefault\tfaulty\t{}\t\n",
           header + "\t\t\t\t\naccessor-taken-twice\t\tdefault\t\t\tfaulty\t{}\t-",
           "\"Case\"\tPolicy\tNote\tVerdict\tMust not find\tMust find\t\r"
           "accessor-taken-twice \tdefault\td\u00e9j\u00e0 vu\t*\t\"stranded, misordered\"\t{}\t\r"}) {
    EXPECT_EQ(check_with(fmt::format(fmt::runtime(table), "program-deadlock")).code, 0) << table;
    EXPECT_EQ(check_with(fmt::format(fmt::runtime(table), "program-race")).code, 1) << table;
  }
}

TEST_F(Tables, OfAnswersThatAreWrongNameThePlaceAndTheCause) {
  const std::map<std::string, std::string> tables{
      {"\n", "t.tsv:1:1: the file is empty"},
      {"case,policy,verdict,must_find,must_not_find\n", "t.tsv:1:1: the first line must name a column case"},
      {"case\t" + header, "t.tsv:1:6: duplicate column 'case'"},
      {header + "a\tdefault\n", "t.tsv:2:1: this row needs one cell for each column"},
      {header + "\u00e9\tdefault\tfine\t-\t-\n", "t.tsv:2:11: the verdict must be"},
      {header + "a\t\t*\t-\t-\n", "t.tsv:2:3: the policy is missing"},
      {header + "a\tb\t*\tstranded, misorderd\t-\n", "t.tsv:2:17: unknown"},
      {header + "a\tb\t*\t-\t-\r\n\r\na\tb\t*\t-\t-", "t.tsv:4:1: this case and policy already have a row"}};
  for (const auto& [table, message] : tables) expect_refusal(check_with(table), message);
}

TEST_F(Tables, OfBaselinesReadAlikeFromWindowsAndWhenJoined) {
  const auto line = [&](int size) {
    return "\ufeff" + dagwright(fmt::format("compare chain --vary n={} --json", size)).json().dump() + "\r\n";
  };
  const std::string clean = dagwright("compare chain --vary n=2,3 --json").out;
  const Reply expected = compare_with(clean);
  ASSERT_EQ(expected.code, 0);
  const Reply joined = compare_with(line(2) + "\r\n" + line(3));
  EXPECT_EQ(joined.out + joined.error, expected.out + expected.error);
}

TEST_F(Tables, OfBaselinesThatAreWrongNameThePlaceAndTheCause) {
  const std::string opening = R"({"file": "chain", "variant": {}, "device": "sim", "outcome": "completed", )";
  const std::map<std::string, std::string> baselines{
      {"\r\n", "saved.json:1:1: the file is empty"},
      {"\n{\"file\": 1, \"file\": 2}", "saved.json:2:18: duplicate key 'file'"},
      {R"({"elapsed_ns": 1,5})", "saved.json:1:19: this is not a line"},
      {R"({"elapsed_ns": 1e999})", "overflow"},
      {opening + R"("elapsed_ns": 1e30})", "saved.json:1:1: the time 1e+30 is negative, or overflows"},
      {opening + R"("elapsed_ns": 1, "elapsed_interval_ns": [1,5, 2,5]})", "a comma is not part of one"}};
  for (const auto& [baseline, message] : baselines) expect_refusal(compare_with(baseline), message);
}

}  // namespace
}  // namespace dagwright::test
