package main

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// lifetime is a flag that holds a long time, such as 30d, "2 weeks" or 1d12h.
type lifetime time.Duration

const (
	day  = 24 * time.Hour
	year = 365 * day
)

var (
	lifetimeUnits = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "wk": 7 * day, "week": 7 * day,
		"mo": 30 * day, "month": 30 * day, "y": year, "yr": year, "year": year,
	}
	lifetimePart = regexp.MustCompile(`(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*`)
)

func (l *lifetime) Type() string { return "TIME" }

func (l *lifetime) String() string {
	if *l == 0 {
		return ""
	}
	return time.Duration(*l).String()
}

func (l *lifetime) Set(text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "never" {
		*l = 0
		return nil
	}
	malformed := errors.New("write a time from a second to 100 years, with its unit: 12h, 30d, 2w, 6mo or 1y")
	parts := lifetimePart.FindAllStringSubmatch(text, -1)
	if lifetimePart.ReplaceAllString(text, "") != "" {
		return malformed
	}
	var seconds float64
	for _, part := range parts {
		name := part[2]
		if name == "m" && len(parts) == 1 {
			return errors.New("m could be minutes or months; write min or mo")
		}
		if len(name) > 2 {
			name = strings.TrimSuffix(name, "s")
		}
		number, err := strconv.ParseFloat(part[1], 64)
		if err != nil || lifetimeUnits[name] == 0 {
			return malformed
		}
		seconds += number * lifetimeUnits[name].Seconds()
	}
	if seconds < 1 || seconds > (100*year).Seconds() {
		return malformed
	}
	*l = lifetime(seconds * float64(time.Second))
	return nil
}
