// The data of a chart has fixed field names, so that no name from a table is ever read as Vega's own syntax.
#include "answer/chart.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "answer/grid.h"
#include "answer/wrap.h"
#include "base/decimal.h"
#include "base/text.h"
#include "dialogue/guide_words.h"

namespace fundqa {
namespace {

constexpr int chart_width = 560;
constexpr int chart_height = 300;
constexpr std::size_t most_bars = 40;
constexpr std::size_t fewest_in_line = 5;
constexpr std::size_t most_series = 20;
constexpr std::size_t most_chart_figures = 6;

Json chart_channel(const char* field, const char* type, const std::string& title) {
  return {{"field", field}, {"type", type}, {"title", title.empty() ? Json() : Json(title)}};
}

// Its values keep the order of the result.
Json chart_names(const char* field, const std::string& title) {
  Json names = chart_channel(field, "nominal", title);
  names["sort"] = nullptr;
  return names;
}

class ChartWriter {
 public:
  explicit ChartWriter(const Answer& answer) : answer_(answer), grid_(answer), shown_(grid_.size()) {}

  std::optional<std::string> write() {
    if (!suits()) return std::nullopt;
    Json view;
    if (grid_.is_trend() && grid_.size() >= fewest_in_line * count_series()) {
      view = lines();
    } else {
      view = is_scatter() ? scatter() : bars();
    }
    Json chart = {{"$schema", "https://vega.github.io/schema/vega-lite/v5.json"}, {"title", title()}};
    chart.update(view);
    std::string text = json_text(chart);
    text.pop_back();
    return text + R"(,"data":{"values":)" + rows_json(data_) + "}}";
  }

 private:
  [[nodiscard]] bool suits() const {
    const std::size_t figures = grid_.figures().size();
    if (figures == 0 || figures > most_chart_figures || grid_.size() * figures < 2) return false;
    if (grid_.size() == 1) return shares_scale();
    return !grid_.axis().empty() && count_series() <= most_series &&
           (figures <= 2 || grid_.axis().size() <= 2);
  }

  [[nodiscard]] std::size_t count_series() const {
    std::set<std::string> names;
    for (std::size_t row = 0; row < grid_.size(); ++row) names.insert(grid_.series(row, grid_.figures()[0]));
    return names.size();
  }

  // Figures share an axis if they have one unit, and none would lie flat beside another.
  [[nodiscard]] bool shares_scale() const {
    constexpr double widest_ratio = 20;
    std::vector<double> peaks;
    for (const std::size_t figure : grid_.figures()) {
      if (grid_.headings()[figure].unit != first_figure().unit) return false;
      double& peak = peaks.emplace_back();
      for (std::size_t row = 0; row < grid_.size(); ++row)
        peak = std::max(peak, std::abs(grid_.height(row, figure).value_or(0)));
    }
    return std::ranges::max(peaks) <= widest_ratio * std::ranges::min(peaks);
  }

  [[nodiscard]] bool is_scatter() const {
    constexpr std::size_t fewest_points = 4;
    return grid_.figures().size() == 2 && !grid_.split() && grid_.size() >= fewest_points &&
           answer_.intent != "compare" && answer_.intent != "top_n";
  }

  [[nodiscard]] const Heading& first_figure() const { return grid_.headings()[grid_.figures()[0]]; }

  [[nodiscard]] std::string axis_title() const {
    std::vector<std::string> labels;
    for (const std::size_t at : grid_.axis()) labels.push_back(grid_.headings()[at].label);
    return capitalized(join(labels, ", "));
  }

  [[nodiscard]] Json title() const {
    constexpr std::size_t title_width = 80;
    const Phrasebook& book = guide_book("en");
    std::string text = text_member(answer_.provenance, "title");
    if (shown_ < grid_.size())
      text = book.say("guide.first_of", {text, book.count(shown_), book.count(grid_.size())});
    Json title = {{"text", wrapped(text, title_width)}, {"anchor", "start"}};
    const Json warnings = answer_.provenance.value("warnings", Json::array());
    for (const Json& warning : warnings) {
      if (!warning.is_string()) continue;
      for (const std::string& line : wrapped(warning, title_width + title_width / 4))
        title["subtitle"].push_back(line);
    }
    return title;
  }

  [[nodiscard]] Cell drawable(std::size_t row, std::size_t figure) const {
    const Cell& cell = grid_.cell(row, figure);
    return cell && is_decimal_text(*cell) ? cell : Cell{};
  }

  // A row of data for each figure. Rows with one label would be drawn on top of each other, so the later
  // ones are numbered.
  void add_figures() {
    data_.columns = {{"label", "text"},
                     {"time", "text"},
                     {"series", "text"},
                     {"figure", "text"},
                     {"value", "numeric", Column::Kind::number}};
    const std::optional<std::size_t> split = grid_.split();
    std::map<std::string, int> uses;
    for (std::size_t row = 0; row < shown_; ++row) {
      std::string label = grid_.label(row);
      if (const int use = ++uses[label]; use > 1 && !split) label += " (" + std::to_string(use) + ")";
      for (const std::size_t figure : grid_.figures()) {
        const Heading& heading = grid_.headings()[figure];
        const std::string name = capitalized(heading.label);
        data_.cells.push_back({grid_.size() == 1 ? name : label, grid_.time(row),
                               split ? grid_.key(row, *split) : name, heading.label_and_unit(),
                               drawable(row, figure)});
      }
    }
  }

  // Each figure has a panel of its own where one axis or one set of colours cannot serve them all.
  [[nodiscard]] bool has_panels() const {
    return grid_.figures().size() > 1 && grid_.size() > 1 && (grid_.split() || !shares_scale());
  }

  [[nodiscard]] bool has_colours() const {
    return grid_.split() || (grid_.figures().size() > 1 && grid_.size() > 1 && !has_panels());
  }

  [[nodiscard]] Json value_channel() const {
    if (has_panels()) return chart_channel("value", "quantitative", "");
    return chart_channel("value", "quantitative",
                         grid_.figures().size() == 1 ? first_figure().label_and_unit() : first_figure().unit);
  }

  // `value_axis` is "x" or "y".
  [[nodiscard]] Json with_series(Json view, const std::string& value_axis) const {
    const std::optional<std::size_t> split = grid_.split();
    Json& encoding = view["encoding"];
    encoding["tooltip"] = {chart_channel("label", "nominal", axis_title()),
                           chart_channel("series", "nominal", " "), value_channel()};
    if (has_colours()) {
      encoding["color"] = chart_names("series", split ? capitalized(grid_.headings()[*split].label) : "");
      if (count_series() > most_series / 2) encoding["color"]["scale"]["scheme"] = "tableau20";
    }
    if (!has_panels()) return view;
    const int panels = static_cast<int>(grid_.figures().size());
    const bool are_lines = value_axis == "y";
    view[are_lines ? "height" : "width"] = (are_lines ? chart_height : chart_width) / std::min(panels, 2);
    Json faceted = {{"spec", std::move(view)}};
    faceted["facet"][are_lines ? "row" : "column"] = chart_names("figure", "");
    faceted["resolve"]["scale"][value_axis] = "independent";
    return faceted;
  }

  Json lines() {
    constexpr std::size_t most_points = 60;
    static const std::map<std::string, std::string> time_units = {
        {"month", "yearmonth"}, {"quarter", "yearquarter"}, {"year", "year"}};
    add_figures();
    Json view = {{"width", chart_width}, {"height", chart_height}};
    const bool is_sparse = grid_.size() <= most_points * count_series();
    view["mark"] = {{"type", "line"}, {"point", is_sparse}};
    Json& x = view["encoding"]["x"] = chart_channel("time", "temporal", axis_title());
    const std::string& grain = grid_.headings()[grid_.axis()[0]].grain;
    if (const auto unit = time_units.find(grain); unit != time_units.end()) {
      x["timeUnit"] = unit->second;
      if (is_sparse)
        x["axis"]["tickCount"] = {{"interval", grain == "year" ? "year" : "month"},
                                  {"step", grain == "quarter" ? 3 : 1}};
    } else if (!grain.empty()) {
      x["axis"]["format"] = "%-d %b %Y";
    }
    x["axis"]["labelSeparation"] = 8;
    Json& y = view["encoding"]["y"] = value_channel();
    y["scale"]["zero"] = false;
    return with_series(std::move(view), "y");
  }

  Json bars() {
    shown_ = std::min(grid_.size(), grid_.split() ? 2 * most_bars : most_bars);
    add_figures();
    Json view = {{"width", chart_width}, {"mark", "bar"}};
    view["encoding"]["y"] = chart_names("label", grid_.size() == 1 ? "" : axis_title());
    view["encoding"]["y"]["axis"]["labelLimit"] = chart_width / 2;
    view["encoding"]["x"] = value_channel();
    // Side by side, since not every figure may be stacked.
    if (has_colours()) view["encoding"]["yOffset"] = chart_names("series", "");
    view["height"]["step"] = has_colours() ? 12 : 22;
    return with_series(std::move(view), "x");
  }

  Json scatter() {
    constexpr std::size_t most_named_points = 25;
    const std::vector<std::size_t>& figures = grid_.figures();
    data_.columns = {
        {"label", "text"}, {"x", "numeric", Column::Kind::number}, {"y", "numeric", Column::Kind::number}};
    for (std::size_t row = 0; row < grid_.size(); ++row)
      data_.cells.push_back({grid_.label(row), drawable(row, figures[0]), drawable(row, figures[1])});
    Json view = {{"width", chart_width}, {"height", chart_height}};
    Json tooltip = Json::array({chart_channel("label", "nominal", axis_title())});
    for (const auto& [axis, figure] : {std::pair("x", figures[0]), std::pair("y", figures[1])}) {
      Json& channel = view["encoding"][axis] =
          chart_channel(axis, "quantitative", grid_.headings()[figure].label_and_unit());
      tooltip.push_back(channel);
      channel["scale"] = {{"zero", false}, {"padding", 20}};
    }
    view["encoding"]["tooltip"] = tooltip;
    view["layer"][0]["mark"] = {{"type", "circle"}, {"size", 70}};
    if (grid_.size() > most_named_points) return view;
    view["layer"][1]["mark"] = {{"type", "text"}, {"dy", -11}};
    view["layer"][1]["encoding"]["text"]["field"] = "label";
    return view;
  }

  const Answer& answer_;
  Grid grid_;
  std::size_t shown_;  // rows
  Rows data_;
};

}  // namespace

std::optional<std::string> chart_of(const Answer& answer) { return ChartWriter(answer).write(); }

}  // namespace fundqa
