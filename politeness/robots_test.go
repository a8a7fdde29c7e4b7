package politeness

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/temoto/robotstxt"
	"pgregory.net/rapid"
)

func at(path string) *url.URL { return &url.URL{Scheme: "https", Host: "shop.example", Path: path} }

func ExampleRobots_For() {
	robots := Parse([]byte("User-agent: python-grcrawler\nCrawl-delay: 2\nUser-agent: *\nCrawl-delay: 60\nDisallow: /cart\nSitemap: /map.xml"))
	cart := &url.URL{Scheme: "https", Host: "shop.example", Path: "/cart"}
	d := robots.For(DefaultAgent, cart).Decide(cart)
	fmt.Println(d.Reason, d.Rule, d.Line, d.Group, *d.CrawlDelay, d.Sitemaps)
	// Output: disallowed_by_rule Disallow: /cart 5 python-grcrawler 2 [https://shop.example/map.xml]
}

// temoto/robotstxt is right on plain prefixes that are not repeated.
func TestAgreesWithTemoto(t *testing.T) {
	paths := rapid.StringMatching(`/[ab][ab/]{0,3}`)
	rapid.Check(t, func(t *rapid.T) {
		text := "User-agent: *\n"
		for _, p := range rapid.SliceOfDistinct(paths, rapid.ID).Draw(t, "rules") {
			text += Rule{Allow: rapid.Bool().Draw(t, "allow"), Pattern: p}.String() + "\n"
		}
		peer, err := robotstxt.FromString(text)
		if path := paths.Draw(t, "path"); err != nil || peer.TestAgent(path, DefaultAgent) != Parse([]byte(text)).For("", nil).Decide(at(path)).Allowed {
			t.Fatalf("%s under\n%s%v", path, text, err)
		}
	})
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, target := rapid.StringMatching(`[ab*]{0,6}\$?`).Draw(t, "pattern"), rapid.StringMatching(`[ab]{0,6}`).Draw(t, "target")
		if match(pattern, target) != regexp.MustCompile("^"+strings.ReplaceAll(pattern, "*", ".*")).MatchString(target) {
			t.Fatal("they differ")
		}
	})
}

func TestDirectives(t *testing.T) {
	for value, want := range map[string]Directives{
		"NONE": {true, true}, "noindex nofollow": {true, true}, "max-image-preview: none": {},
		"otherbot: noindex, nofollow": {}, "otherbot: none, GRCrawler: nofollow": {false, true},
		"unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT, noindex": {true, false},
	} {
		var header, meta Directives
		header.AddHeader("", value)
		meta.AddMeta("", "Robots", value)
		meta.AddMeta("", "otherbot", "none")
		if header != want || meta != want {
			t.Errorf("%q: got %v and %v", value, header, meta)
		}
	}
}

func FuzzRobots(f *testing.F) {
	f.Add("User-agent: *\nCrawl-delay: 1\nAllow: /%41$\nDisallow: /*a\nSitemap: /s", "/a")
	f.Fuzz(func(t *testing.T, text, path string) {
		p := Parse([]byte(text)).For("", at("/"))
		delay, _ := p.CrawlDelay()
		if d := p.Decide(at(path)); d.Allowed == strings.HasPrefix(d.Rule, "Disallow") || d.Line > len(text) || delay < 0 {
			t.Fatalf("%+v", d)
		}
	})
}
