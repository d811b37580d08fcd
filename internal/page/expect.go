package page

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/locator"
)

// Eventually repeats a check until it has no complaint, for the timeout.
func (p *Page) Eventually(ctx context.Context, check func() (complaint *fault.Error, err error)) error {
	return p.Retry(ctx, func(context.Context) error {
		complaint, err := check()
		if complaint != nil && err == nil {
			return &Refusal{Code: complaint.Code, Reason: complaint.Message, Hint: complaint.Hint}
		}
		return err
	})
}

// WaitForTextIn waits until one visible element shows a text as whole words, in any letter case.
// A field shows its value.
func (p *Page) WaitForTextIn(ctx context.Context, target locator.Target, wanted string) (result Waited, err error) {
	expected := "to contain " + display.QuoteBriefly(wanted)
	err = p.WithElement(ctx, target, Lookup{Seen: true}, func(ctx context.Context, found Element) error {
		if visible, err := p.isVisible(ctx, found); err != nil || !visible {
			return about(cmp.Or(err, error(p.timedOut(p.Describe(found.Node), expected, "hidden"))), found.Node)
		}
		text, err := Ask(ctx, found, jsShowsWords(wanted))
		if err == nil && !text.Found {
			err = p.timedOut(p.Describe(found.Node), expected, display.QuoteBriefly(text.Shown))
		}
		if err == nil {
			result.Found = p.Describe(found.Node) + " shows " + display.QuoteBriefly(text.Shown)
		}
		return about(err, found.Node)
	})
	return result, withExpected(err, expected)
}

// WaitForPath waits until the page is at a path and no other, so that /login?next=/home is not /home.
// A host, a query or a fragment counts only if it is given.
func (p *Page) WaitForPath(ctx context.Context, wanted string) (Waited, error) {
	return p.waitForAddress(ctx, display.Address(wanted), func(address string) bool { return IsAt(address, wanted) })
}

// IsAt reports whether an address is at a path, as WaitForPath judges it.
func IsAt(address, wanted string) bool {
	is, err := url.Parse(address)
	want, wantErr := url.Parse(wanted)
	if err != nil || wantErr != nil {
		return address == wanted
	}
	// An app that routes by the fragment has its paths there.
	if route, err := url.Parse(strings.TrimPrefix(is.Fragment, "!")); err == nil && strings.HasPrefix(route.Path, "/") &&
		want.Fragment == "" {
		is.Path, is.RawQuery = route.Path, route.RawQuery
	}
	for name, values := range want.Query() {
		if !slices.Equal(is.Query()[name], values) {
			return false
		}
	}
	return strings.Trim(is.Path, "/") == strings.Trim(want.Path, "/") &&
		(want.Host == "" || strings.EqualFold(want.Host, is.Host)) && (want.Fragment == "" || want.Fragment == is.Fragment)
}

// Finding is one look at what a check is about.
type Finding struct {
	Holds bool
	// Actual is what was there, with the page's words in quotes.
	Actual string
}

// verdict is the reply of a check, or the reason to look again.
func (p *Page) verdict(subject, expected string, found Finding) (Waited, error) {
	if found.Holds {
		return Waited{fmt.Sprintf("%s: expected %s, actual %s", subject, expected, found.Actual)}, nil
	}
	return Waited{}, &Refusal{
		Code: fault.Failed, Reason: fmt.Sprintf("%s: expected %s, actual %s", subject, expected, found.Actual),
		Hint: "`snapshot` shows the page as it is; --timeout waits longer", advice: fault.WaitLonger,
	}
}

// timedOut is the failure of a check that is also a wait.
func (p *Page) timedOut(subject, expected, actual string) *Refusal {
	return &Refusal{
		Code: fault.Timeout, Subject: subject + ":",
		Reason: fmt.Sprintf("expected %s, actual %s, after %s", expected, actual, p.options.Timeout),
		Hint:   "`snapshot` shows the page as it is; --timeout waits longer", advice: fault.WaitLonger,
	}
}

// withExpected says what a check expected of an element that it could not find or see.
func withExpected(err error, expected string) error {
	if r, is := Refused(err, fault.NotFound, fault.Hidden); is && r.Quote == nil && r.Other == nil {
		actual := map[fault.Code]string{fault.NotFound: "none", fault.Hidden: "hidden"}[r.Code]
		r.Reason += fmt.Sprintf(": expected %s, actual %s", expected, actual)
	}
	return err
}

// Expect looks until a check holds. Either way it tells what was expected and what was there.
func (p *Page) Expect(
	ctx context.Context, subject, expected string, look func(context.Context) (Finding, error),
) (result Waited, err error) {
	err = p.Retry(ctx, func(ctx context.Context) error {
		found, err := look(ctx)
		if err == nil {
			result, err = p.verdict(subject, expected, found)
		}
		return err
	})
	return result, err
}

// ExpectOf is Expect for one visible element. So a check that something is not so fails if the element is missing.
func (p *Page) ExpectOf(
	ctx context.Context, target locator.Target, expected string, look func(context.Context, Element) (Finding, error),
) (result Waited, err error) {
	err = p.WithElement(ctx, locator.OrName(string(target)), Lookup{}, func(ctx context.Context, element Element) error {
		if _, err := Ask(ctx, element, jsCornersOf()); err != nil {
			return err
		}
		found, err := look(ctx, element)
		if err == nil {
			result, err = p.verdict(p.Describe(element.Node), expected, found)
		}
		return err
	})
	return result, withExpected(err, expected)
}

// WaitForNoTextIn waits until one visible element does not show a text.
func (p *Page) WaitForNoTextIn(ctx context.Context, target locator.Target, unwanted string) (Waited, error) {
	return p.ExpectOf(ctx, target, "not to contain "+display.QuoteBriefly(unwanted),
		func(ctx context.Context, element Element) (Finding, error) {
			text, err := Ask(ctx, element, jsShowsWords(unwanted))
			return Finding{!text.Found, display.QuoteBriefly(text.Shown)}, err
		})
}
