package crawl_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/grcrawler/grcrawler/crawl"
)

func Example() {
	shop, stop := exampleShop() // a shop on loopback; give a real address here
	defer stop()
	ctx := context.Background()

	config := crawl.DefaultConfig()
	config.InfoURL = "https://lab.example/crawler"
	config.Delay = 10 * time.Millisecond // the default is 5 s
	config.Dir, _ = os.MkdirTemp("", "crawl")
	defer os.RemoveAll(config.Dir)

	crawler, err := crawl.New(config)
	if err != nil {
		log.Fatal(err)
	}
	defer crawler.Close()

	decision, err := crawler.Check(ctx, shop+"/cart")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Allowed, decision.Rule, decision.Line)

	result, err := crawler.Crawl(ctx, shop)
	if refusal, ok := errors.AsType[*crawl.RefusalError](err); ok {
		log.Fatal("the shop keeps us out: ", refusal.Decision.Rule)
	} else if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sites[0].Pages, "pages,", result.Sites[0].Triples, "triples")
	// Output:
	// false Disallow: /cart 2
	// 2 pages, 6 triples
}
