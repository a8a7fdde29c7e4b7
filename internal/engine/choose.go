package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/grcrawler/grcrawler/internal/focus"
	"github.com/grcrawler/grcrawler/internal/store"
)

const (
	// Sitemap order is kept for a site's first pages, and for a small site
	// that will be read whole anyway.
	warmUp    = 5
	smallSite = 50

	// One search scores at most windows × windowSize queued addresses, so a
	// page costs the same in a site of any size.
	windowSize = 128
	windows    = 16
	// maxPicks are kept from one search, unless the model changes its mind by more than doubt.
	maxPicks = 64
	doubt    = 0.1
)

// pick is a queued entry that a search chose, and its score then.
type pick struct {
	key   int64
	score float64
}

// choose returns the entry to visit next, or nil if none is queued.
func (t *turn) choose(ctx context.Context) (*store.Entry, error) {
	head, err := t.Store.Head(ctx, t.site.ID)
	if head == nil || head.Priority != classListed && head.Priority != classProductPage ||
		!t.focused() || t.progress.Tried < warmUp || t.model.Score(head.URL) >= focus.Promising {
		return head, err
	}
	if e, err := t.nextPick(ctx, head.Priority); e != nil || err != nil {
		return e, err
	}
	if err := t.search(ctx, head.Priority); err != nil {
		return nil, err
	}
	e, err := t.nextPick(ctx, head.Priority)
	return cmp.Or(e, head), err
}

// focused reports whether the order of a sitemap's pages is worth choosing,
// and makes sure of a model if so.
func (t *turn) focused() bool {
	if t.progress.Listed <= smallSite && (t.progress.Listed == 0 || t.config.MaxPages == 0 && t.config.GiveUpAfter == 0) {
		return false
	}
	if t.model == nil {
		t.model = &focus.Model{}
	}
	return true
}

func (t *turn) nextPick(ctx context.Context, class int64) (*store.Entry, error) {
	for len(t.picks) > 0 {
		p := t.picks[0]
		t.picks = t.picks[1:]
		found, err := t.find(ctx, p.key)
		if err != nil {
			return nil, err
		}
		e := found[p.key]
		if e != nil && e.State == store.Queued && e.Priority == class && t.model.Score(e.URL) >= p.score-doubt {
			return e, nil
		}
	}
	return nil, nil
}

// search goes round the class from where it last stopped. It picks the
// promising addresses of the first window that has any, or else the best seen.
func (t *turn) search(ctx context.Context, class int64) error {
	var best []pick
	wrapped := t.progress.Cursor == 0
	for range windows {
		window, err := t.Store.Candidates(ctx, t.site.ID, class, t.progress.Cursor, windowSize)
		if err != nil {
			return err
		}
		for _, c := range window {
			if p := (pick{c.Key, t.model.Score(c.URL)}); p.score < focus.Promising {
				best = append(best, p)
			} else if len(t.picks) < maxPicks {
				t.picks = append(t.picks, pick{p.key, focus.Promising})
			}
		}
		if len(t.picks) > 0 {
			return nil
		}
		if len(window) == windowSize {
			t.progress.Cursor = window[windowSize-1].Seq
		} else if t.progress.Cursor = 0; wrapped {
			break
		} else {
			wrapped = true
		}
	}
	slices.SortStableFunc(best, func(a, b pick) int { return cmp.Compare(b.score, a.score) })
	t.picks = slices.Clone(best[:min(len(best), maxPicks)])
	return nil
}

// learn tells the model what a listed address held. A surprise voids the picks.
func (t *turn) learn(address string, product bool) {
	if !t.focused() {
		return
	}
	if product && t.model.Score(address) < focus.Promising/2 {
		t.picks = nil
	}
	t.model.Learn(address, product)
}
