#include <initializer_list>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/expression.h"
#include "base/text.h"

namespace fundqa {
namespace {

// Recursive descent, one method for each level of binding.
class ExprParser {
 public:
  explicit ExprParser(std::string_view text) : text_(text) {
    if (text.size() > max_bytes) throw Error("54000", "expression is longer than 16 kB");
  }

  Expr whole() {
    Expr expr = disjunction();
    skip_space();
    if (at_ < text_.size()) fail("the end");
    return expr;
  }

 private:
  static constexpr std::size_t max_bytes = 16 << 10;
  static constexpr int max_depth = 32;
  static constexpr int max_operators = 200;  // a chain of operators is a deep tree too

  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  static bool is_name_part(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           static_cast<unsigned char>(c) >= 0x80;
  }

  [[noreturn]] void fail(const std::string& expected) const {
    const std::string place =
        at_ < text_.size() ? "at \"" + std::string(text_.substr(at_)) + "\"" : "at its end";
    throw Error("42601",
                "invalid expression \"" + std::string(text_) + "\": expected " + expected + " " + place);
  }

  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  void skip_space() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r') ++at_;
  }

  bool take(std::string_view token) {
    skip_space();
    const std::size_t end = at_ + token.size();
    const auto same = [](char typed, char wanted) {
      return typed == wanted || (typed >= 'A' && typed <= 'Z' && typed - 'A' + 'a' == wanted);
    };
    if (!std::ranges::equal(text_.substr(at_, token.size()), token, same)) return false;
    if (is_name_part(token.back()) && end < text_.size() && is_name_part(text_[end])) return false;
    at_ = end;
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail("\"" + std::string(token) + "\"");
  }

  std::optional<std::string> take_operator(std::initializer_list<std::string_view> tokens) {
    for (const std::string_view token : tokens) {
      if (!take(token)) continue;
      if (++operators_ > max_operators) throw Error("54000", "expression has more than 200 operators");
      return std::string(token);
    }
    return std::nullopt;
  }

  Expr chain(std::initializer_list<std::string_view> tokens, Expr (ExprParser::*operand)()) {
    Expr left = (this->*operand)();
    while (const auto token = take_operator(tokens)) left = Expr::call(*token, {left, (this->*operand)()});
    return left;
  }

  Expr disjunction() {
    if (++depth_ > max_depth) throw Error("54000", "expression is nested more than 32 levels deep");
    Expr expr = chain({"or"}, &ExprParser::conjunction);
    --depth_;
    return expr;
  }

  Expr conjunction() { return chain({"and"}, &ExprParser::negation); }
  Expr negation() { return take_operator({"not"}) ? Expr::call("not", {negation()}) : comparison(); }
  Expr sum() { return chain({"+", "-"}, &ExprParser::product); }
  Expr product() { return chain({"*", "/"}, &ExprParser::signed_operand); }

  Expr comparison() {
    Expr left = sum();
    if (const auto token = take_operator({"<=", ">=", "<>", "!=", "=", "<", ">"})) {
      return Expr::call(*token == "!=" ? "<>" : *token, {left, sum()});
    }
    const bool is = take("is");
    const bool negated = take("not");
    Expr test;
    if (is) {
      expect("null");
      test = Expr::call("is_null", {left});
    } else if (take("in")) {
      test = Expr::call("in", take("(") ? arguments() : std::vector{operand()});
      if (test.args.empty()) fail("a choice");
      test.args.insert(test.args.begin(), left);
    } else if (take("between")) {
      const Expr low = sum();
      expect("and");
      test = Expr::call("and", {Expr::call(">=", {left, low}), Expr::call("<=", {left, sum()})});
    } else {
      if (negated) fail("\"in\"");
      return left;
    }
    return negated ? Expr::call("not", {test}) : test;
  }

  Expr signed_operand() {
    if (!take_operator({"-"})) return operand();
    const Expr value = signed_operand();
    const bool positive_number = value.kind == Expr::Kind::number && !value.text.starts_with('-');
    return positive_number ? Expr::number("-" + value.text) : Expr::call("neg", {value});
  }

  // After the opening parenthesis.
  std::vector<Expr> arguments() {
    std::vector<Expr> args;
    if (take(")")) return args;
    do {
      args.push_back(disjunction());
    } while (take(","));
    expect(")");
    return args;
  }

  Expr operand() {
    if (take("(")) {
      Expr inner = disjunction();
      expect(")");
      return inner;
    }
    if (peek() == '\'') return Expr::string(quoted());
    if (is_digit(peek())) return number();
    if (take("true")) return Expr::call("true");
    if (take("false")) return Expr::call("false");
    const bool plain = peek() != '"';
    std::string first = identifier();
    if (take(".")) return Expr::name(identifier(), std::move(first));
    if (!plain || !take("(")) return Expr::name(std::move(first));
    std::string function = fold(first);
    if (contains(std::array{"and", "or", "not", "in", "is_null"}, function)) fail("a value");
    if (function == "count" && take("distinct")) function = "count_distinct";
    if (function == "count") take("*");
    return Expr::call(std::move(function), arguments());
  }

  Expr number() {
    const std::size_t start = at_;
    while (is_digit(peek())) ++at_;
    if (peek() == '.') {
      ++at_;
      if (!is_digit(peek())) fail("a digit");
      while (is_digit(peek())) ++at_;
    }
    return Expr::number(std::string(text_.substr(start, at_ - start)));
  }

  std::string identifier() {
    skip_space();
    if (peek() == '"') return quoted();
    const std::size_t start = at_;
    while (is_name_part(peek())) ++at_;
    if (at_ == start) fail("a name or a value");
    return std::string(text_.substr(start, at_ - start));
  }

  std::string quoted() {
    const char quote = text_[at_++];
    std::string content;
    while (true) {
      if (peek() == '\0') fail("a closing quote");
      const char c = text_[at_++];
      if (c == quote && peek() != quote) return content;
      if (c == quote) ++at_;
      content += c;
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  int operators_ = 0;
};

}  // namespace

Expr parse_expr(std::string_view text) { return ExprParser(text).whole(); }

}  // namespace fundqa
