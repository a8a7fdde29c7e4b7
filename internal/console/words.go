// Package console shows crawls, preflights and decisions to a person. Whatever
// came from a site passes through package plain.
package console

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/grcrawler/grcrawler/internal/plain"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Number groups a count's digits in threes.
func Number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted is a number with its noun, such as "1 page" or "1,200 pages".
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// roughly gives a duration in its two largest units.
func roughly(d time.Duration) string {
	seconds := int64(d.Round(time.Second) / time.Second)
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", seconds)
	case d < time.Hour:
		return fmt.Sprintf("%dm %ds", seconds/60, seconds%60)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh %dm", seconds/3600, seconds/60%60)
	}
	return fmt.Sprintf("%dd %dh", seconds/86400, seconds/3600%24)
}

func seconds(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) + "s" }

// field writes one indented line of a label and its value.
func field(w io.Writer, label string, parts ...string) {
	fmt.Fprintf(w, "  %-13s%s\n", label, plain.Line(strings.Join(parts, "")))
}
