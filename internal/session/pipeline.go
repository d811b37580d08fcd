package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/page"
)

// Do runs one command: decode, queue, ask the policy, run, explain, redact, mark and record.
func (s *Session) Do(ctx context.Context, request command.Request) command.Response {
	p := s.begin(request)
	return p.finish(p.run(ctx))
}

func (s *Session) begin(request command.Request) *execution {
	p := &execution{Session: s, own: true}
	p.entry = entry{session: s.config.Name, began: time.Now(), startedOn: s.origin(), request: request}
	return p
}

func (p *execution) finish(response command.Response) command.Response {
	if p.declared.Is(command.Internal) {
		return response
	}
	response = redact(response, p.hidden())
	if p.isBounded() && !p.own {
		response.Boundary = command.NewBoundary(p.origin())
	}
	p.audit.record(p.entry, response, p.Credentials())
	return response
}

// RunBeside runs a command that needs no session under a session's guards: the policy's rules that name it, the
// boundaries and the audit log. Effects do not apply, since only its steps act on a page, and those are judged.
func RunBeside(
	name string, guards *policy.Guards, request command.Request, call func() (command.Result, error),
) command.Response {
	log := &auditLog{path: guards.AuditLog}
	logged := entry{session: name, began: time.Now(), request: request, declared: command.Find(request.Command)}
	var result command.Result
	err := log.append(nil)
	if reason := guards.RefuseByName(request.Command); reason != "" {
		err = fault.New(fault.Denied, "`%s` was refused: %s", request.Command, reason).WithHint(policy.Fixed)
	} else if err == nil {
		result, err = call()
	}
	var response command.Response
	if err != nil {
		response = command.Failure(err)
	} else {
		response = command.Success(result, request.JSON)
	}
	if err == nil && (guards.Boundaries || request.Bounded) && !command.IsOwn(result) {
		response.Boundary = command.NewBoundary(command.ManyOrigins)
	}
	log.record(logged, response, &secret.Set{})
	return response
}

func (p *execution) isBounded() bool { return p.config.Guards.Boundaries || p.request.Bounded }

// hidden is what the reply must not show. The paths that it may name are spared, since callers open them.
func (p *execution) hidden() *secret.Set {
	current, hidden := p.pages.Page(p.request.Options), &secret.Set{}
	hidden.KeepAll(current.Secrets())
	// A script may ask for a password that was typed, but never gets one from the vault.
	if p.declared == nil || p.declared.Effect != command.Script {
		hidden.KeepAll(current.Passwords())
	}
	if launch := p.config.Launch; !hidden.Empty() {
		hidden.Spare(p.config.Files, p.config.Downloads, launch.Profile, launch.KeptProfile, launch.Executable)
		hidden.Spare(slices.Concat(p.access.Writes, p.access.Reads[:min(len(p.access.Reads), 10)], p.journal.Paths())...)
	}
	return hidden
}

func redact(response command.Response, secrets *secret.Set) command.Response {
	response.Text, response.Notice, response.Data =
		secrets.Hide(response.Text), secrets.Hide(response.Notice), secrets.HideJSON(response.Data)
	if response.Problems != nil {
		response.Problems = secrets.HideAll(response.Problems)
	}
	if response.Error != nil {
		failure := *response.Error
		failure.Message, failure.Hint = secrets.Hide(failure.Message), secrets.Hide(failure.Hint)
		response.Error = &failure
	}
	return response
}

// decode checks all that needs no look at the page.
func (p *execution) decode() (command.Call, error) {
	if p.declared = command.Find(p.request.Command); p.declared == nil {
		return nil, fault.New(fault.Usage, "there is no command %q", p.request.Command).WithHint("see `reins --help`")
	}
	p.access = p.withLoginPage(p.declared.Access(p.request.Args))
	if p.request.Options.Why {
		// The reply shows the page's code, and the bodies of its requests.
		p.access.Add(command.Read)
		p.access.Add(command.Network)
	}
	if err := cmp.Or(p.permitVault(), p.permitPlaces()); err != nil {
		return nil, err
	}
	call, err := p.declared.Decode(p.request.Args)
	if err == nil {
		err = page.ValidateBudget(p.request.Options.Budget)
	}
	if err == nil && !p.declared.Is(command.Unguarded) {
		err = p.audit.append(nil)
	}
	return call, err
}

func (p *execution) run(ctx context.Context) command.Response {
	call, err := p.decode()
	if err != nil {
		return command.Failure(err)
	}
	options := p.request.Options
	if p.isBounded() && options.Budget > 0 {
		options.Budget = max(options.Budget-command.BoundaryBytes, page.MinBudget)
	}
	release := func() {}
	defer func() { release() }()
	takeTurn := func(ctx context.Context) error {
		// A confirmed command has its turn already.
		if p.confirmed {
			return nil
		}
		done, err := p.queue.take(ctx, p.declared.Name, options.Timeout)
		if err == nil {
			release = done
		}
		return err
	}
	if !p.declared.Is(command.Immediate) {
		if err := takeTurn(ctx); err != nil {
			return command.Failure(err)
		}
		if p.request.Umask != nil {
			files.SetUmask(*p.request.Umask)
		}
	}
	if p.declared.WithoutSession == nil {
		if err := p.requireBrowser(ctx, p.declared.Is(command.Revives)); err != nil {
			return command.Failure(p.explain(p.pages.Page(options), err))
		}
	}
	env := command.Env{Page: p.pages.Page(options), Options: options, Session: p.Session, TakeTurn: takeTurn}
	if p.declared.Is(command.Unguarded) {
		return p.call(ctx, call, env)
	}
	if env.Page, err = p.permit(ctx, env.Page); err != nil {
		return command.Failure(err)
	}
	if p.config.Coverage && p.declared.IsAction() {
		defer p.pages.SaveCoverage()
	}
	return p.withinLimits(func() command.Response { return p.withhold(p.callExplaining(ctx, call, env)) })
}

func (p *execution) call(ctx context.Context, call command.Call, env command.Env) command.Response {
	result, err := p.journal.Around(ctx, env.Page, p.request, func() (command.Result, error) { return call(ctx, env) })
	if err != nil {
		p.own = false
		return command.Failure(p.noteBlank(env.Page, p.explain(env.Page, err)))
	}
	p.own = command.IsOwn(result)
	return command.Success(result, p.request.JSON)
}
