package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/grcrawler/grcrawler/bench/crawl/web"
)

const (
	// unsaved is how long before a kill a Retry-After may have come and still be lost with the process.
	unsaved = time.Second
	// The crawler has grown if late in a run it holds more than this factor, and
	// this much more, than early on.
	growthFactor   = 1.1
	spareRoutines  = 10
	spareMegabytes = 4
)

// soakPlan is the scale of a soak.
type soakPlan struct {
	sites                      int
	length, killEvery          time.Duration
	delay, cleanDelay, timeout time.Duration
}

var (
	fullSoak  = soakPlan{1000, 10 * time.Minute, time.Minute, defaultDelay, 500 * time.Millisecond, 30 * time.Second}
	shortSoak = soakPlan{130, 12 * time.Second, 3 * time.Second, 500 * time.Millisecond, 200 * time.Millisecond, time.Second}
)

func soak(flags *flag.FlagSet) func(context.Context, *bench) error {
	short := flags.Bool("short", false, "130 sites for 12 s, with a kill every 3 s")
	return func(ctx context.Context, b *bench) error {
		plan := fullSoak
		if *short {
			plan = shortSoak
		}
		// With a page for each pause, the healthy sites outlast the last kill.
		w, err := web.Start(web.Spec{Sites: plan.sites, Pages: int(plan.length / plan.delay), Shapes: []web.Shape{web.Sitemap, web.Links, web.Sitemap},
			Corpus: b.corpus, MaxBytes: smallPage, Gzip: true, Unruly: true})
		if err != nil {
			return err
		}
		defer w.Close()
		clean, err := b.soakRun(ctx, w, plan, plan.cleanDelay, 0)
		if err != nil {
			return err
		}
		killed, err := b.soakRun(ctx, w, plan, plan.delay, int(plan.length/plan.killEvery))
		if err != nil {
			return err
		}
		return b.compare(w, clean, killed)
	}
}

// soakRun crawls, with so many kills on the way, until the healthy sites have ended.
func (b *bench) soakRun(ctx context.Context, w *web.Web, plan soakPlan, delay time.Duration, kills int) (*crawler, error) {
	c, err := b.newCrawler(w, "--delay", delay.String(), "--timeout", plan.timeout.String(), "--parallel", strconv.Itoa(w.Sites))
	if err != nil {
		return nil, err
	}
	started := time.Now()
	var killedAt []time.Time
	for range kills {
		if err := c.runUntil(ctx, os.Kill, plan.killEvery, nil); err != nil {
			return nil, err
		}
		killedAt = append(killedAt, time.Now())
	}
	// Without an interruption, a site's file appears when the site ends.
	next := 0
	err = c.runUntil(ctx, os.Interrupt, 5*plan.length, func() bool {
		for ; next < w.Sites; next++ {
			if _, err := os.Stat(c.file(w.Origins[next])); err != nil && w.Healthy(next) {
				return false
			}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	log, err := w.TakeLog(delay)
	if err != nil {
		return nil, err
	}
	fmt.Printf("%d sites at a delay of %s, %d kills, %.0f s: %d pauses, %d pages of healthy sites\n",
		w.Sites, delay, kills, time.Since(started).Seconds(), len(log.Pauses), log.Pages)
	b.expect(len(log.Faults) == w.Faults(), "%d kinds of fault were met (all %d)", len(log.Faults), w.Faults())
	b.expect(log.MostRepeats <= kills, "at most %d requests to a healthy site were repeats (one for each kill)", log.MostRepeats)
	b.judgePauses(log, delay, killedAt)
	return c, b.judgeGrowth(c)
}

// runUntil starts the crawler, and signals it when done says so or, without
// done, at the limit.
func (c *crawler) runUntil(ctx context.Context, signal os.Signal, limit time.Duration, done func() bool) error {
	cmd := c.command(ctx)
	cmd.Env = append(cmd.Env, "GRCRAWLER_SAMPLES="+c.path("samples"))
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for deadline := time.Now().Add(limit); time.Now().Before(deadline) && (done == nil || !done()); {
		select {
		case err := <-ended:
			if err == nil && done != nil && done() {
				return nil
			}
			return failure(cmd, errors.Join(errors.New("the crawl ended too soon"), err))
		case <-time.After(20 * time.Millisecond):
		}
	}
	finished := done == nil || done()
	_ = cmd.Process.Signal(signal) // it may just have ended
	const interrupted = 130
	switch err := <-ended; {
	case !finished:
		return failure(cmd, fmt.Errorf("the healthy sites had not ended after %s", limit))
	case signal == os.Interrupt && err != nil && cmd.ProcessState.ExitCode() != interrupted:
		return failure(cmd, err)
	}
	return nil
}

func (b *bench) judgePauses(log web.Log, delay time.Duration, killedAt []time.Time) {
	early := slices.DeleteFunc(slices.Clone(log.Early), func(e web.Early) bool {
		return e.Pause >= delay && slices.ContainsFunc(killedAt, func(kill time.Time) bool { return kill.Sub(e.Ended).Abs() < unsaved })
	})
	for _, e := range early[:min(len(early), 10)] {
		fmt.Printf("%s came after %s, not %s\n", e.URL, e.Pause, e.Owed)
	}
	b.expect(len(early) == 0, "%d early requests; the shortest pause was %.3f s, and a kill lost %d Retry-After as it came",
		len(early), slices.Min(log.Pauses).Seconds(), len(log.Early)-len(early))
}

// judgeGrowth compares the median of a run's second quarter with the lower
// quartile of its last. A leak raises that, and a passing 10 MB body does not.
func (b *bench) judgeGrowth(c *crawler) error {
	var routines, megabytes []float64
	err := eachLine(c.path("samples"), func(line []byte) {
		var count, live float64
		if _, err := fmt.Sscan(string(line), &count, &live); err == nil {
			routines, megabytes = append(routines, count), append(megabytes, live/1e6)
		}
	})
	if err != nil || len(routines) < 8 {
		return errors.Join(errors.New("too few samples; is the program built with -tags probe?"), err)
	}
	judge := func(name string, samples []float64, spare float64) {
		quarter := len(samples) / 4
		early, late := quartile(samples[quarter:2*quarter], 2), quartile(samples[3*quarter:], 1)
		b.expect(late <= early*growthFactor+spare, "%s: %.0f early, %.0f late, %.0f at most (no growth)", name, early, late, slices.Max(samples))
	}
	judge("goroutines", routines, spareRoutines)
	judge("MB of live heap and stacks", megabytes, spareMegabytes)
	return nil
}

func quartile(samples []float64, n int) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)*n/4]
}

func (b *bench) compare(w *web.Web, clean, killed *crawler) error {
	var healthy, differing, triples int
	for i, origin := range w.Origins {
		if !w.Healthy(i) {
			continue
		}
		want, err := readTriples(clean.file(origin))
		if err != nil {
			return err
		}
		got, err := readTriples(killed.file(origin))
		if err != nil {
			return err
		}
		healthy, triples = healthy+1, triples+len(want)
		if len(want) < w.Pages || !slices.Equal(got, want) {
			differing++
			fmt.Printf("%s: %d triples, and %d in the clean run\n", origin, len(got), len(want))
		}
	}
	b.expect(differing == 0, "%d of %d healthy sites differ from the clean run's %d triples", differing, healthy, triples)
	return nil
}

func readTriples(path string) (triples []string, err error) {
	err = eachLine(path, func(line []byte) {
		if !bytes.HasPrefix(line, []byte("#")) {
			triples = append(triples, string(line))
		}
	})
	slices.Sort(triples)
	return triples, err
}
