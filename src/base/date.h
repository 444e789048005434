#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace fundqa {

using Date = std::chrono::sys_days;

// From fine to coarse. A week starts on Monday.
enum class Grain { day, week, month, quarter, year };

std::string_view grain_name(Grain grain);
std::optional<Grain> parse_grain(std::string_view name);

std::optional<Date> make_date(int year, int month, int day);  // nothing if there is no such day
std::optional<Date> parse_date(std::string_view iso);         // reads the date that a timestamp starts with
std::string iso_date(Date date);

int year_of(Date date);
int month_of(Date date);
int day_of(Date date);

Date start_of(Date date, Grain grain);

// The date `count` grains later; 31 January plus a month is the last of February.
Date advance(Date date, Grain grain, int count);

}  // namespace fundqa
