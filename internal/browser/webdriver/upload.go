package webdriver

import (
	"archive/zip"
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// largestUpload bounds a file for a grid, which takes it in one message.
const largestUpload = 50 << 20

// offeringInput empties the input, since a driver adds to its files. A driver knows no element outside
// the document, so such an input is in it, hidden, until it has its files.
const offeringInput = `const {input} = ` + linkOfDocument + `;
input.value = '';
if (!input.isConnected) {
	const holder = Object.assign(document.createElement('div'), {hidden: true});
	holder.append(input);
	document.documentElement.append(holder);
	input.addEventListener('input', () => { holder.remove(); input.remove(); }, {once: true});
}
return input;`

// CatchChoosers has nothing to do: the link always catches them.
func (t *tab) CatchChoosers(context.Context, bool) error { return nil }

func (t *tab) SetFiles(ctx context.Context, in engine.Document, method string, args any, paths []string) error {
	d, ok := in.(*document)
	if !ok {
		return engine.ErrDocumentGone
	}
	if err := d.run(ctx, "link.input = await reins.call(...args)", []any{method, args}, nil); err != nil {
		return err
	}
	return d.fillInput(ctx, paths)
}

// fillInput gives files to the input that the link holds.
func (d *document) fillInput(ctx context.Context, paths []string) error {
	err := d.tab.browser.inTurn(ctx, func(u turn) error {
		there := make([]string, len(paths))
		for i, path := range paths {
			var err error
			if there[i], err = u.carry(path); err != nil {
				return err
			}
		}
		return u.inPage(d.tab, func() error {
			var element map[string]string
			if err := u.enter(d.tab, d); err != nil {
				return err
			}
			if err := u.execute(&element, offeringInput); err != nil {
				return err
			}
			return u.post("element/"+element["element-6066-11e4-a52e-4f735466cecf"]+"/value",
				object{"text": strings.Join(there, "\n")})
		})
	})
	if err != nil {
		return err
	}
	return d.tab.catchUp(ctx)
}

// carry returns the path at which the browser finds a local file. It tries a grid's upload first, since even a local
// grid may run browsers on other machines.
func (u turn) carry(path string) (there string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if info.IsDir() {
		return "", fault.New(fault.Unsupported, "a WebDriver cannot be given a folder").WithHint("use Chrome or Chromium")
	}
	if info.Size() > largestUpload && u.options.Local {
		return path, nil
	} else if info.Size() > largestUpload {
		return "", fault.New(fault.TooLarge, "a file for a browser on another machine may have %d MB", largestUpload>>20).
			WithHint("use a smaller one")
	}
	archive, err := zipped(path)
	if err != nil {
		return "", err
	}
	err = u.send(http.MethodPost, "se/file", object{"file": archive}, &there)
	switch {
	case err == nil || u.ctx.Err() != nil:
		return there, err
	case u.options.Local:
		return path, nil
	}
	return "", fault.New(fault.Unsupported, "the browser is on another machine, and its driver takes no files").
		WithHint("use a Selenium Grid, or a driver on this machine")
}

func zipped(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	entry, err := writer.Create(filepath.Base(path))
	if err == nil {
		_, err = entry.Write(content)
	}
	if err == nil {
		err = writer.Close()
	}
	return archive.Bytes(), err
}
