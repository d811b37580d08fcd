package page

import (
	"context"

	"github.com/reins/reins/internal/engine"
)

// Storage exports the signed-in state.
func (p *Page) Storage(ctx context.Context) (engine.Storage, error) {
	storer, err := capability[engine.Storer](p.browser.engine, "export its cookies and storage")
	if err != nil {
		return engine.Storage{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, p.options.Navigation)
	defer cancel()
	return storer.Storage(ctx)
}

// AddStorage imports a signed-in state.
func (p *Page) AddStorage(ctx context.Context, storage engine.Storage) error {
	storer, err := capability[engine.Storer](p.browser.engine, "import cookies and storage")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, p.options.Navigation)
	defer cancel()
	return storer.AddStorage(ctx, storage)
}
