package console

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/grcrawler/grcrawler/internal/export"
	"github.com/grcrawler/grcrawler/internal/plain"
	"github.com/grcrawler/grcrawler/internal/reason"
	"github.com/grcrawler/grcrawler/internal/runner"
	"github.com/grcrawler/grcrawler/internal/store"
)

// result says how a site stands, and why if it ended early or gave nothing.
func result(s *store.Site) string {
	text := string(s.State)
	switch {
	case !resting(s.State):
		return "unfinished, " + plain.Number(s.Queued) + " queued"
	case s.Reason != "":
		text += " (" + s.Reason + "): " + cmp.Or(s.Detail, reason.Meaning(s.Reason))
	}
	return text
}

// Summary closes a crawl with a line for each site. With an empty dir, it names no files.
func Summary(w io.Writer, o *runner.Outcome, dir string) {
	if o.NotDue > 0 {
		fmt.Fprintf(w, "%s must wait until --min-recrawl has passed.\n", plain.Counted(int64(o.NotDue), "notification"))
	}
	if len(o.Sites) == 0 {
		fmt.Fprintln(w, "No site is due.")
		return
	}
	width := len("SITE")
	for _, s := range o.Sites {
		width = max(width, len(s.Name))
	}
	const row = "%-*s  %7s  %10s  %s\n"
	fmt.Fprintf(w, "\n"+row, width, "SITE", "PAGES", "TRIPLES", "RESULT")
	var total store.Site
	var open int64
	for _, s := range o.Sites {
		text := result(s)
		if s.Round > 1 {
			text += "; " + changes(s)
			total.Round = s.Round
		}
		fmt.Fprintf(w, row, width, plain.Line(s.Name), plain.Number(s.Pages), plain.Number(s.Triples), plain.Line(text))
		total.Pages, total.Triples = total.Pages+s.Pages, total.Triples+s.Triples
		total.Added, total.Changed, total.Removed = total.Added+s.Added, total.Changed+s.Changed, total.Removed+s.Removed
		if s.State != store.SiteDone && s.Reason != reason.Disallowed && s.Reason != reason.Blocked {
			open++
		}
	}
	fmt.Fprintf(w, "\n%s, %s, %s", plain.Counted(int64(len(o.Sites)), "site"), plain.Counted(total.Pages, "page"), plain.Counted(total.Triples, "triple"))
	if dir != "" {
		fmt.Fprint(w, " in ", plain.Line(filepath.Join(dir, export.Folder)))
	}
	if total.Round > 1 {
		fmt.Fprint(w, "; ", changes(&total))
	}
	fmt.Fprintln(w)
	if open > 0 {
		fmt.Fprintf(w, "Run the crawl again to carry on with %s.\n", plain.Counted(open, "site"))
	}
}

func changes(s *store.Site) string {
	return fmt.Sprintf("%s added, %s changed, %s removed", plain.Number(s.Added), plain.Number(s.Changed), plain.Number(s.Removed))
}
