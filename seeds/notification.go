package seeds

import (
	"errors"
	"fmt"
	"strings"

	"github.com/grcrawler/grcrawler/internal/weburl"
)

// ErrNotPublic is wrapped by the error for a loopback, private or local host.
var ErrNotPublic = errors.New("not a public address")

// CheckNotification reads the address in a GR-Notify notification. It must be
// http or https, without credentials, and public unless allowPrivate is set.
// The error gives the reason in words fit for the sender.
//
// No name is looked up, so a crawler must still check the address that it dials.
func CheckNotification(address string, allowPrivate bool) (Seed, error) {
	seed, err := Parse(address)
	if err != nil {
		return Seed{}, err
	}
	if seed.SchemeAssumed {
		return Seed{}, errors.New("the address must start with http:// or https://")
	}
	_, rest, _ := strings.Cut(trim(address), "://")
	name := seed.URL.Hostname()
	addr, literal := weburl.Literal(seed.URL)
	switch {
	case oddNumber(seed.URL, rest[:strings.IndexAny(rest+"/", `/?#`)]):
		return Seed{}, fmt.Errorf("the host is the IP address %s in an unusual form", name)
	case allowPrivate:
	case literal && weburl.IsPrivate(addr):
		return Seed{}, fmt.Errorf("%w: %s is a loopback, private or reserved IP address", ErrNotPublic, name)
	case !literal && (isLocalName(name) || !strings.Contains(name, ".")):
		return Seed{}, fmt.Errorf("%w: %s is a name on a local network", ErrNotPublic, name)
	}
	return seed, nil
}
