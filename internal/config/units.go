package config

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads "5s", "200ms", "1h30m", "7d", or a bare number of seconds.
func ParseDuration(s string) (time.Duration, error) {
	number, unit := splitNumber(s)
	if unit == "" || unit == "d" {
		scale := time.Second
		if unit == "d" {
			scale = 24 * time.Hour
		}
		if n, ok := scaled(number, int64(scale)); ok {
			return time.Duration(n), nil
		}
	} else if d, err := time.ParseDuration(number + unit); err == nil && number != "" {
		return d, nil
	}
	return 0, fmt.Errorf("%q is not a duration such as 5s, 200ms, 1.5m, 24h or 7d", s)
}

// FormatDuration writes d so that ParseDuration reads it back, without empty units.
func FormatDuration(d time.Duration) string {
	s := d.String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

var sizeUnits = [...]struct {
	name  string
	bytes int64
}{
	{"TB", 1e12}, {"TiB", 1 << 40}, {"GB", 1e9}, {"GiB", 1 << 30},
	{"MB", 1e6}, {"MiB", 1 << 20}, {"KB", 1e3}, {"KiB", 1 << 10}, {"B", 1},
}

// ParseSize reads "10MB", "512KiB", or a bare number of bytes.
func ParseSize(s string) (int64, error) {
	number, unit := splitNumber(s)
	if whole, fraction, _ := strings.Cut(number, "."); len(fraction) == 3 && strings.Trim(whole, "0") != "" {
		return 0, fmt.Errorf("%q is ambiguous, as the point may group thousands; write a whole number", s)
	}
	for _, u := range sizeUnits {
		if strings.EqualFold(unit, u.name) || strings.EqualFold(unit+"B", u.name) {
			if n, ok := scaled(number, u.bytes); ok {
				return n, nil
			}
		}
	}
	return 0, fmt.Errorf("%q is not a size such as 500KB, 10MB or 4GiB", s)
}

// FormatSize writes n in the largest unit that divides it.
func FormatSize(n int64) string {
	for _, u := range sizeUnits {
		if n != 0 && n%u.bytes == 0 {
			return strconv.FormatInt(n/u.bytes, 10) + u.name
		}
	}
	return "0B"
}

// parseCount takes "5.0", as programs write it, but not "5.000", which may be five thousand.
func parseCount(s string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(s), ".0"))
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number in plain digits", s)
	}
	return n, nil
}

func splitNumber(s string) (number, unit string) {
	s = strings.TrimSpace(s)
	unit = strings.TrimLeft(s, "0123456789.")
	return s[:len(s)-len(unit)], strings.TrimSpace(unit)
}

// scaled multiplies a decimal number exactly, rounding down. It fails on overflow.
func scaled(number string, scale int64) (int64, bool) {
	r, ok := new(big.Rat).SetString(number)
	if !ok {
		return 0, false
	}
	n := new(big.Int).Mul(r.Num(), big.NewInt(scale))
	n.Quo(n, r.Denom())
	return n.Int64(), n.IsInt64()
}
