package chromium

import (
	"context"
	_ "embed" // For carry.js.
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

//go:embed carry.js
var carryScript string

const (
	// mostCarried bounds the bytes of one upload to a browser on another machine.
	mostCarried = 64 << 20
	// carriedAtOnce keeps a message under the limits of gateways.
	carriedAtOnce = 512 << 10
)

type carriedFile struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Size int64  `json:"size"`
	// Modified is in Unix milliseconds.
	Modified int64 `json:"modified"`
	isFolder bool
}

// fileInput is an element in some document's world.
type fileInput struct {
	tab     *tab
	session cdp.Session
	object  runtime.RemoteObjectID
}

func (f fileInput) setPaths(ctx context.Context, paths []string) error {
	_, err := ask(ctx, f.tab, f.session, dom.SetFileInputFiles,
		dom.SetFileInputFilesParams{Files: paths, ObjectID: f.object})
	return documentError(err)
}

// call runs one of the functions that carry.js exports, with the element as its first argument.
func (f fileInput) call(ctx context.Context, name string, values ...any) (*runtime.RemoteObject, error) {
	answer, err := ask(ctx, f.tab, f.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function (...values) {" + strings.ReplaceAll(carryScript, "\nexport ",
			"\n") + "\nreturn " + name + "(this, ...values);}",
		ObjectID:     f.object,
		Arguments:    arguments(values...),
		AwaitPromise: new(true),
	})
	if err == nil && answer.ExceptionDetails != nil {
		err = &engine.ScriptError{Message: exceptionText(answer.ExceptionDetails)}
	}
	return answer.Result, documentError(err)
}

// fill sends a guest's files by content if the browser does not find them at their paths. Chrome
// would accept the paths and upload nothing. An address says little: a local port may be a tunnel or a container.
func (f fileInput) fill(ctx context.Context, paths []string) error {
	if f.tab.browser.guest == nil || f.tab.browser.dialect != nil {
		return f.setPaths(ctx, paths)
	}
	described, err := describeFiles(paths)
	if err != nil {
		return err
	}
	created, err := f.call(ctx, "spareInput")
	if err != nil {
		return err
	}
	spare := fileInput{f.tab, f.session, created.ObjectID}
	defer cdp.Send(f.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: spare.object})
	// A folder is known to be there by the first file in it.
	probes, err := files.Within(paths...)
	if err != nil {
		return err
	}
	probes = probes[:min(len(probes), len(paths))]
	probed, err := describeFiles(probes)
	if err != nil {
		return err
	}
	if spare.setPaths(ctx, probes) == nil {
		if found, err := spare.call(ctx, "holds", probed); err != nil {
			return err
		} else if string(found.Value) == "true" {
			return f.setPaths(ctx, paths)
		}
	}
	return f.carry(ctx, paths, described)
}

func describeFiles(paths []string) ([]carriedFile, error) {
	described := make([]carriedFile, len(paths))
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, fault.New(fault.Invalid, "cannot read %s: %s", path, files.Cause(err))
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		described[i] = carriedFile{info.Name(), kind, info.Size(), info.ModTime().UnixMilli(), info.IsDir()}
	}
	return described, nil
}

func (f fileInput) carry(ctx context.Context, paths []string, described []carriedFile) error {
	var total int64
	for _, each := range described {
		if total += each.Size; each.isFolder {
			return fault.New(fault.Unsupported, "a browser on another machine cannot be given a folder").
				WithHint("upload its files")
		}
	}
	if total > mostCarried {
		return fault.New(fault.TooLarge, "a browser on another machine can be sent %d MiB at a time, and this is %d bytes",
			mostCarried>>20, total).
			WithHint("use a browser on this machine")
	}
	if _, err := f.call(ctx, "expect", len(paths)); err != nil {
		return err
	}
	for i, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return fault.New(fault.Invalid, "cannot read %s: %s", path, files.Cause(err))
		}
		for part := range slices.Chunk(content, carriedAtOnce) {
			if _, err := f.call(ctx, "receive", i, part); err != nil {
				return err
			}
		}
	}
	_, err := f.call(ctx, "deliver", described)
	return err
}
