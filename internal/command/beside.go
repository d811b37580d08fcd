package command

import (
	"context"
	"slices"
)

// Beside is a Runner for the families that run beside a session and not in it, such as
// scripts. What they do in a browser passes through the session's pipeline as any command does.
type Beside struct {
	Families Catalog
	// Session gets all other commands.
	Session Runner
	// Boundaries tells that the session's are on.
	Boundaries bool
}

// ManyOrigins is the origin of a boundary around text from several pages.
const ManyOrigins = "several"

// Do runs one command.
func (b Beside) Do(ctx context.Context, request Request) Response {
	declared := b.Families.Find(request.Command)
	if declared == nil {
		return b.Session.Do(ctx, request)
	}
	call, err := declared.Decode(request.Args)
	if err != nil {
		return Failure(err)
	}
	result, err := call(ctx, Env{Options: request.Options})
	if err != nil {
		return Failure(err)
	}
	response := Success(result, request.JSON)
	if own, mayBeOwn := result.(Own); (b.Boundaries || request.Bounded) && (!mayBeOwn || !own.IsOwn()) {
		response.Boundary = NewBoundary(ManyOrigins)
	}
	return response
}

// FamilyOf returns a command's family.
func (c Catalog) FamilyOf(declared *Command) Family {
	return c[slices.IndexFunc(c, func(family Family) bool { return slices.Contains(family.Commands, declared) })]
}
