package offers

import "github.com/grcrawler/grcrawler/internal/graph"

// names lists terms that mean the same, the most telling first.
type names = []graph.Name

var (
	productClasses = names{
		"schema:product", "schema:individualproduct", "schema:productmodel", "schema:someproducts",
		"schema:productgroup", "schema:productcollection", "schema:vehicle", "schema:car", "schema:motorcycle",
		"schema:busorcoach", "schema:motorizedbicycle", "schema:dietarysupplement", "schema:drug", "v:product",
		"gr:productorservice", "gr:individual", "gr:someitems", "gr:productorservicemodel",
		"gr:actualproductorserviceinstance", "gr:productorservicessomeinstancesplaceholder",
	}
	offerClasses = names{
		"schema:offer", "schema:aggregateoffer", "schema:offerforpurchase", "schema:offerforlease",
		"gr:offering", "v:offer", "v:offer-aggregate", "v:offeraggregate",
	}
	// offerProperties betray an offer whose class is not stated.
	offerProperties = names{"schema:offers", "schema:price", "schema:lowprice", "v:price", "v:offerdetails", "gr:includes", "gr:includesobject"}
	openGraphPrice  = names{"og:price:amount", "og:product:price:amount", "og:sale_price:amount", "og:product:sale_price:amount", "og:price"}
)
