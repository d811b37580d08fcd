package proxy

import (
	"slices"
	"strings"
	"testing"
)

func variables(pairs map[string]string) func(string) string {
	return func(name string) string { return pairs[name] }
}

func TestVariablesChooseAProxyThatSparesLoopback(t *testing.T) {
	route, err := Choose("", "", variables(map[string]string{
		"https_proxy": "proxy.example:3128", "ALL_PROXY": "socks5h://socks.example", "NO_PROXY": ".corp.example",
	}))
	if err != nil || route.HTTPS != "http://proxy.example:3128" || route.HTTP != "socks5://socks.example:1080" ||
		!slices.Contains(route.Bypass, "localhost") || !slices.Contains(route.Bypass, ".corp.example") {
		t.Errorf("the route is %+v, %v", route, err)
	}
}

func TestTheFlagOverrulesTheVariables(t *testing.T) {
	getenv := variables(map[string]string{"HTTP_PROXY": "other.example", "NO_PROXY": "*"})
	if route, err := Choose("proxy.example", "", getenv); err != nil || route.HTTP != "http://proxy.example:80" {
		t.Errorf("the route is %+v, %v", route, err)
	}
	if route, err := Choose("Off", "", getenv); err != nil || !route.Off {
		t.Errorf("the route is %+v, %v", route, err)
	}
}

func TestABadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	_, err := Choose("ftp://ann:hunter2@proxy.example", "", variables(nil))
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error is %v", err)
	}
}
