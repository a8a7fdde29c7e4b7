// Package corpus streams pages with their triples to the commands that study
// them, from a store or from files, URLs and archives, in flat memory.
//
// A page comes whole. A dump of more than WholeLimit triples comes in parts,
// regrouped on disk so that its order of lines makes no difference: a part
// describes its subjects in full, and its Context what they link to.
package corpus

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/grcrawler/grcrawler/extract"
	"github.com/grcrawler/grcrawler/internal/store"
	"github.com/grcrawler/grcrawler/ntriples"
)

// Page is a page, a small dump, or one part of a large dump.
type Page struct {
	// Site is empty for a document that has no http or https address.
	Site string
	URL  string
	// Name is what a person calls the page: the file's name, or else URL.
	Name string
	// Title is that of an HTML page.
	Title string
	// FetchedAt is zero for a plain file.
	FetchedAt time.Time
	// Graphs has one entry for each syntax that gave triples. Each triple of
	// a dump is in the Graphs of exactly one part.
	Graphs []extract.Graph
	// Repairs come with a dump's first part.
	Repairs []extract.Repair
	// Part is 0 for a whole document, and counts a dump's parts from 1.
	Part int
	// Context holds triples from other parts, to look things up in: about
	// what this part's subjects link to, and about what links to them.
	Context []ntriples.Triple

	// chunks are stored triples that a worker has yet to parse.
	chunks []store.Chunk
}

// Continued reports whether an earlier Page began the same document.
func (p *Page) Continued() bool { return p.Part > 1 }

// Source is somewhere that pages come from. One on a store can be read again.
type Source struct {
	read func(context.Context, func(*Page) error) error
}

// maxWorkers bounds the pages in memory at once.
const maxWorkers = 8

// Each calls work on each page, from several goroutines, and then emit with
// each outcome, in order, from one. An error from emit stops everything, and
// is returned.
func Each[T any](ctx context.Context, src Source, work func(*Page) T, emit func(T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	ordered := make(chan chan T, min(runtime.GOMAXPROCS(0), maxWorkers))
	group.Go(func() error {
		defer close(ordered)
		return src.read(ctx, func(p *Page) error {
			outcome := make(chan T, 1)
			select {
			case ordered <- outcome:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
			group.Go(func() error {
				if err := p.parse(); err != nil {
					return err
				}
				outcome <- work(p)
				return nil
			})
			return nil
		})
	})
	group.Go(func() error {
		for outcome := range ordered {
			select {
			case value := <-outcome:
				if err := emit(value); err != nil {
					return err
				}
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		return nil
	})
	return group.Wait()
}

// Pages is Each for a caller with no work to spread over the cores.
func Pages(ctx context.Context, src Source, emit func(*Page) error) error {
	return Each(ctx, src, func(p *Page) *Page { return p }, emit)
}
