package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page"
)

// execution is one request on its way through the pipeline.
type execution struct {
	*Session
	entry
	// confirmed is true for the run of a held command that a person has approved.
	confirmed bool
	// own is true if the reply holds nothing from a page.
	own bool
}

func (p *execution) denied(reason string) error {
	return fault.New(fault.Denied, "`%s` was refused: %s", p.declared.Name, reason).WithHint(policy.Fixed)
}

// refusePath adds the front end's confinement to the session's own.
func (p *execution) refusePath(path string, write bool) string {
	guards, confined := &p.config.Guards, p.request.Confined
	if confined != nil && (!confined.Default || !guards.OwnFolders) {
		if reason := confined.Refuse(path, write); reason != "" {
			return reason
		}
	}
	return guards.RefusePath(path, write)
}

// permitVault keeps a server's caller to the logins that its key was granted.
func (p *execution) permitVault() error {
	if confined := p.request.Confined; p.access.Secret == "" || confined == nil || confined.Grants == nil ||
		confined.Grants.HasLogin(p.access.Secret) {
		return nil
	}
	return keys.NotGranted("that login of the vault", keys.Vault+":"+p.access.Secret)
}

// permitPlaces checks the files and hosts that the arguments name.
func (p *execution) permitPlaces() error {
	reads := p.access.Reads
	for _, address := range p.access.Destinations {
		if path, isFile := policy.FileOf(string(address)); isFile {
			reads = append(reads, path)
		}
		reason := p.config.Guards.RefuseRequest(string(address), policy.ForPage)
		// The browser's own pages can read and write files.
		if lower := strings.ToLower(string(address)); p.request.Confined != nil && lower != "about:blank" &&
			!slices.ContainsFunc(
				[]string{"http:", "https:", "file:", "data:"}, func(scheme string) bool { return strings.HasPrefix(lower, scheme) },
			) {
			reason = "the browser's own pages are for the shell alone"
		}
		if reason != "" {
			return fault.New(fault.Denied, "cannot open %s: %s", display.Address(string(address)), reason).WithHint(policy.Fixed)
		}
	}
	for i, path := range slices.Concat(reads, p.access.Writes) {
		if reason := p.refusePath(path, i >= len(reads)); reason != "" {
			return fault.New(fault.Denied, "cannot use %s: %s", display.Quote(path), reason).WithHint(policy.Fixed)
		}
	}
	return p.protectBaselines()
}

// decide judges one effect on the current page. The frames in it can object, but need not be allowed.
func (p *execution) decide(effect command.Effect, addresses []string) (decision policy.Decision) {
	for i, address := range addresses {
		act := policy.Act{Command: p.declared.Name, Effect: effect, Address: address}
		if path, isFile := policy.FileOf(address); isFile && effect != command.Navigate && p.refusePath(path, false) != "" {
			return policy.Decision{Verdict: policy.Deny, Reason: "the page shows a file, and " + p.refusePath(path, false)}
		} else if i == 0 {
			decision = p.config.Guards.Decide(act)
		} else {
			decision = decision.Stricter(p.config.Guards.Object(act))
		}
	}
	return decision
}

// permit judges the command's effects. It returns the page that checks each target's own frame too.
func (p *execution) permit(ctx context.Context, current *page.Page) (*page.Page, error) {
	_, url, addresses := current.Where()
	if err := p.protectReviewPage(append([]string{url}, addresses...)); err != nil {
		return nil, err
	}
	if p.decide(command.Read, addresses).Verdict == policy.Allow {
		current.AdmitWatcher(ctx)
	}
	var decision policy.Decision
	for _, effect := range p.access.Effects {
		aimed := len(p.access.Targets) > 0 &&
			slices.Contains([]command.Effect{command.Input, command.Upload, command.Download}, effect)
		for _, address := range p.access.Destinations {
			decision = decision.Stricter(p.decide(effect, []string{string(address)}))
		}
		switch {
		case p.declared.Is(command.Everywhere):
			decision = decision.Stricter(p.decide(effect, []string{policy.Everywhere}))
		case len(p.access.Destinations) > 0:
		case aimed, effect == command.Navigate:
			decision = decision.Stricter(p.decide(effect, addresses[:1]))
		default:
			decision = decision.Stricter(p.decide(effect, addresses))
		}
	}
	if len(p.config.Guards.Rules) == 0 {
		return current, p.enforce(current, decision)
	}
	return current.Permitting(func(address string) error {
		var decision policy.Decision
		for _, effect := range p.access.Effects {
			decision = decision.Stricter(p.decide(effect, []string{address}))
		}
		return p.enforce(current, decision)
	}), p.enforce(current, decision)
}

func (p *execution) enforce(current *page.Page, decision policy.Decision) error {
	switch {
	case decision.Verdict == policy.Deny:
		return p.denied(decision.Reason)
	case decision.Verdict == policy.Confirm && !p.confirmed:
		return p.hold(current, decision.Reason)
	default:
		return nil
	}
}

type withheld struct {
	Reason string `json:"withheld"`
}

func (w withheld) Text() string { return "done; the page is not shown, since " + w.Reason }

// withhold keeps a page that may not be read out of the reply of a command that was allowed.
func (p *execution) withhold(response command.Response) command.Response {
	_, _, addresses := p.pages.Page(p.request.Options).Where()
	decision := p.decide(command.Read, addresses)
	if decision.Verdict == policy.Allow || decision.Verdict == policy.Confirm && p.confirmed || p.own ||
		p.declared.Is(command.Everywhere) {
		return response
	}
	p.own = true
	switch {
	case response.Error != nil:
		return command.Failure(
			fault.New(
				response.Error.Code, "`%s` failed, and the page's part in that is not shown, since %s", p.declared.Name,
				decision.Reason,
			).WithHint(policy.Fixed),
		)
	case p.declared.Effect == command.Read:
		return command.Failure(p.denied(decision.Reason))
	default:
		return command.Success(withheld{decision.Reason}, p.request.JSON)
	}
}

// origin names the current page in one word.
func (s *Session) origin() string {
	_, url, addresses := s.pages.Page(page.Defaults).Where()
	if origin := engine.Origin(cmp.Or(addresses[0], url)); origin != "" {
		return display.Address(origin)
	}
	scheme := url[:max(slices.Index([]byte(url), ':'), 0)]
	return display.Address(scheme + ":")
}

// guardRequests fails closed: a browser that cannot enforce the guards is not used.
func (s *Session) guardRequests(ctx context.Context, browser engine.Browser) error {
	if !s.config.Guards.WatchesRequests() {
		return nil
	}
	guardian, err := engine.Guarding.In(browser)
	if err == nil {
		err = guardian.Guard(ctx, &s.config.Guards)
	}
	if err != nil {
		return fault.New(fault.Unsupported, "this browser cannot enforce the session's hosts and folders: %s", err).
			WithHint("let reins start a Chrome of its own")
	}
	return nil
}
