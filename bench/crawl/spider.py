"""The peer of the speed benchmark: Scrapy reads the sitemaps, and extruct the pages.

Usage: python spider.py OUTPUT ORIGIN...
"""

import sys

import extruct
from scrapy.crawler import CrawlerProcess
from scrapy.spiders import SitemapSpider


class Shops(SitemapSpider):
    name = "shops"

    def parse(self, response):
        syntaxes = ["rdfa", "microdata", "json-ld", "opengraph"]
        data = extruct.extract(response.body, response.url, response.encoding, syntaxes, errors="ignore")
        yield {"url": response.url, "data": data}


output, *origins = sys.argv[1:]
process = CrawlerProcess(
    {
        "ROBOTSTXT_OBEY": True,
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS": len(origins),
        "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "LOG_LEVEL": "ERROR",
        "FEEDS": {output: {"format": "jsonlines"}},
    }
)
process.crawl(Shops, sitemap_urls=[origin + "/robots.txt" for origin in origins])
process.start()
