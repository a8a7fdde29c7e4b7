package weburl

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var page = &url.URL{Scheme: "https", Host: "shop.example", Path: "/c/lamps", RawQuery: "p=2"}

func TestResolve(t *testing.T) {
	for ref, want := range map[string]string{
		"#top":                       "https://shop.example/c/lamps?p=2",
		" ..\\a\n/./b ":              "https://shop.example/a/b",
		"ä b|%zz%41?q=ä 'b'":         "https://shop.example/c/%C3%A4%20b%7C%25zz%41?q=%C3%A4%20%27b%27",
		"/a/../caf\xe9":              "https://shop.example/caf%E9",
		"HTTP://Bücher.Example.:80":  "http://xn--bcher-kva.example/",
		"//0x7f.1:81/a%2Fb":          "https://127.0.0.1:81/a%2Fb",
		"mailto:a@shop.example":      "",
		"http://a:b@shop.example/":   "",
		"http://shop.example:99999/": "",
	} {
		if u, err := Resolve(page, ref); (err != nil) != (want == "") || err == nil && u.String() != want {
			t.Errorf("%q: got %v, %v; want %q", ref, u, err, want)
		}
	}
}

func TestKeys(t *testing.T) {
	for raw, want := range map[string]string{
		"https://www.a.co.uk:81/%7ep;jsessionid=1?PHPSESSID=2&sid=3": "a.co.uk:81 a.co.uk a.co.uk_81 https://www.a.co.uk:81/~p?sid=3",
		"http://de.shop.example/?osCsid=1":                           "de.shop.example shop.example de.shop.example http://de.shop.example/",
		"http://127.0.0.1:81":                                        "127.0.0.1:81 127.0.0.1:81 127.0.0.1_81 http://127.0.0.1:81/",
	} {
		u, err := Parse(raw)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join([]string{Site(u), Domain(u), FileName(Site(u)), Key(u)}, " "); got != want {
			t.Errorf("%s: got %s", raw, got)
		}
	}
	if FileName("a_81") == FileName("a:81") || strings.HasPrefix(FileName("con.example"), "con.") || FileName("../a")[:3] != "_._" {
		t.Error("an unsafe or shared file name")
	}
	if n := RepeatedSegments(&url.URL{Path: "/a/b/a//b/a"}); n != 3 {
		t.Errorf("%d repeats", n)
	}
}

func TestIsPrivate(t *testing.T) {
	for want, list := range map[bool]string{
		true:  "0.0.0.0 10.1.1.1 100.64.0.1 127.0.0.2 169.254.1.1 172.31.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: fd00::1 fe80::1 ff02::1 2001::1",
		false: "172.32.0.1 100.128.0.1 ::ffff:11.0.0.1 64:ff9b::b00:1 2a00::1",
	} {
		for s := range strings.FieldsSeq(list) {
			if IsPrivate(netip.MustParseAddr(s)) != want {
				t.Errorf("%s: want %v", s, want)
			}
		}
	}
}

// checkResolve holds the fast path to the standard, and results to normal form.
func checkResolve(fatalf func(string, ...any), ref string) {
	u, err := Resolve(page, ref)
	if err != nil {
		return
	}
	ref, _, _ = strings.Cut(strings.TrimFunc(ref, func(r rune) bool { return r <= ' ' }), "#")
	if slow, err := resolveAny(page, ref); err != nil || slow.String() != u.String() {
		fatalf("%q: fast %v, standard %v, %v", ref, u, slow, err)
	}
	if again, err := Parse(u.String()); err != nil || again.String() != u.String() {
		fatalf("%q: %v, then %v, %v", ref, u, again, err)
	}
}

func TestFastPathAgrees(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("http://|//|/|a|B|.|..|%2e|%|?|#|:|81|@|ä| |'|\\|[|]|1.2.3.4", "|"))
	rapid.Check(t, func(t *rapid.T) { checkResolve(t.Fatalf, strings.Join(rapid.SliceOf(pieces).Draw(t, "ref"), "")) })
}

func FuzzResolve(f *testing.F) {
	f.Add("http://a.example:81/b/../%41?c#d")
	f.Fuzz(func(t *testing.T, ref string) { checkResolve(t.Fatalf, ref) })
}
