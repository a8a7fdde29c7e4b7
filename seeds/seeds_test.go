package seeds

import (
	"fmt"
	"strings"
	"testing"
)

func ExampleRead() {
	list, _ := Read(strings.NewReader("Shop;Website\nLamps;LAMPS.example\nRugs;ftp://rugs.example\n"))
	fmt.Println(list.Seeds[0].URL, list.Problems[0])
	// Output: https://lamps.example/ line 3: "ftp://rugs.example": not an http or https address
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"My shops\r\r# old\ra.com # note\rhttp://www.a.com\rnonsense\r19.99":   "http://www.a.com/ !6 !7",
		"b\xfccher.de\nlocalhost:81\n127.0.0.1":                                "https://xn--bcher-kva.de/ http://localhost:81/ http://127.0.0.1/",
		"https://a.com/p,1.html\nb.com/?ids=1,2":                               "https://a.com/p,1.html https://b.com/?ids=1,2",
		"Lamps.com,a.com,me@a.com,a.zip\n\"B,\nLtd\",b.com,,b.png\nC,,c@c.com": "https://a.com/ https://b.com/ !4",
		"logo|url\nhttps://a.com/l.png|a.com":                                  "https://a.com/",
		"https://a.com/de,Lamps\nhttps://b.com,Rugs":                           "https://a.com/de https://b.com/",
		"url,name\nhttps://a.com/de,Lamps":                                     "https://a.com/de",
		"Shops, 2024\nhttps://a.com/p,1.html\nb.com":                           "https://a.com/p,1.html https://b.com/",
		"Taken from https://c.com\nname,url\nA,a.com":                          "https://a.com/",
		"a.com, b.com": "https://a.com/ https://b.com/",
	} {
		list, err := Read(strings.NewReader(text))
		var got []string
		for _, s := range list.Seeds {
			got = append(got, s.URL.String())
		}
		for _, p := range list.Problems {
			got = append(got, fmt.Sprint("!", p.Line))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestCheckNotification(t *testing.T) {
	for address, want := range map[string][2]bool{ // accepted without and with allowPrivate
		"http://shop.example/sitemap.xml": {true, true}, "http://10.0.0.1/": {false, true}, "http://[::ffff:127.0.0.1]/": {false, true},
		"http://a.LOCALHOST./": {false, true}, "http://intranet/": {false, true},
		"http://0x7f.1/": {}, "http://2130706433/": {}, "http://a:b@shop.example/": {}, "file:///a": {}, "shop.example": {}, "http://a.example/\nb": {},
	} {
		for i, allow := range []bool{false, true} {
			if _, err := CheckNotification(address, allow); (err == nil) != want[i] {
				t.Errorf("%q, allowPrivate %v: %v", address, allow, err)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("sep=;\nname;url\n\"a\";http://a.com/x # c\nb;www.b.de:81")
	f.Fuzz(func(t *testing.T, text string) {
		list, _ := Read(strings.NewReader(text))
		for _, s := range list.Seeds {
			if again, err := Parse(s.URL.String()); err != nil || again.URL.String() != s.URL.String() || s.Line < 1 {
				t.Fatalf("%+v, then %+v, %v", s, again, err)
			}
		}
	})
}
