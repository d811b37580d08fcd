package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

const (
	defaultMirror   = "https://storage.googleapis.com/chrome-for-testing-public"
	largestDownload = 1 << 30
)

// longestSilence is a variable so that a test of a stalled mirror need not wait it out.
var longestSilence = 20 * time.Second

func (i Installer) address(build Build) (*url.URL, error) {
	base, err := url.Parse(cmp.Or(i.Mirror, defaultMirror))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		// The value is left out, since it may hold a password.
		return nil, fault.New(fault.Usage, "REINS_DOWNLOAD_URL (or --download-url) is not an http or https address").
			WithHint("give the folder that holds %s, as in https://mirror.example/chrome-for-testing", build.Archive())
	}
	return base.JoinPath(build.Archive()), nil
}

func withoutSecrets(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}

// download has no overall deadline, since a slow connection is not an error. It gives up when no data arrives.
func (i Installer) download(ctx context.Context, source *url.URL, path string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(longestSilence, func() { cancel(fmt.Errorf("nothing arrived for %s", longestSilence)) })
	defer watchdog.Stop()
	response, err := get(ctx, source)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	sink := io.MultiWriter(file, heartbeat{watchdog})
	if i.Progress != nil {
		progress := i.Progress(response.ContentLength)
		defer progress.Close()
		sink = io.MultiWriter(sink, progress)
	}
	size, err := io.Copy(sink, io.LimitReader(response.Body, largestDownload+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the download broke off after %d bytes", size)
	case err != nil:
		return cmp.Or(context.Cause(ctx), err)
	case size > largestDownload:
		return errTooLarge
	}
	return file.Close()
}

var errTooLarge = errors.New("the zip is larger than the limit of 1 GiB")

func get(ctx context.Context, source *url.URL) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source.String(), nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{CheckRedirect: vetRedirect}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	} else if response.ContentLength > largestDownload {
		err = errTooLarge
	}
	if err != nil {
		response.Body.Close()
		return nil, err
	}
	return response, nil
}

// No checksums are published, so TLS is all that vouches for the program.
func vetRedirect(next *http.Request, via []*http.Request) error {
	const mostRedirects = 10
	if via[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("the server redirected from https to plain http")
	}
	if len(via) > mostRedirects {
		return fmt.Errorf("the server redirected more than %d times", mostRedirects)
	}
	return nil
}

type heartbeat struct{ watchdog *time.Timer }

func (h heartbeat) Write(data []byte) (int, error) {
	h.watchdog.Reset(longestSilence)
	return len(data), nil
}
