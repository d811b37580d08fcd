package review

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	_ "image/jpeg" // Evidence may be any screenshot that a screenshot writes.
	"io"
	"os"
	"strings"

	_ "golang.org/x/image/webp" // Likewise.

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	mostEvidence    = 50
	mostScreenshots = 6
	largestEvidence = 10 << 20
)

func validNote(name, text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.New(fault.Usage, "the %s is empty", name)
	} else if len(text) > longestNote {
		return fault.New(fault.TooLarge, "the %s may have at most %d bytes", name, longestNote).WithHint("shorten it")
	}
	return nil
}

// subjectNamed returns the group of that name, or a check and its group.
func (b *Build) subjectNamed(name string) (group, check string, err error) {
	checks, err := b.Find(name)
	if err != nil {
		return "", "", err
	} else if len(Awaiting(checks)) == 0 {
		return "", "", fault.New(fault.Failed, "%.40q awaits no decision", name).
			WithHint("`visual pending` lists what does")
	}
	if strings.EqualFold(name, checks[0].ID) {
		check = checks[0].ID
	}
	return checks[0].Group, check, nil
}

func (h *Host) propose(ctx context.Context, args proposeArgs) (said, error) {
	var group, check string
	build, err := h.change(ctx, args.Build, func(build *Build) (err error) {
		if group, check, err = build.subjectNamed(args.Group); build.Proposals == nil {
			build.Proposals = map[string]Proposal{}
		}
		build.Proposals[cmp.Or(check, group)] = Proposal{signed(h.author()), args.Decision, args.Reason}
		return err
	})
	if err != nil {
		return said{}, err
	}
	return said{
		fmt.Sprintf("proposed to %s %s; a person decides at %s&group=%s", args.Decision, cmp.Or(check, group),
			h.review(build.ID), group),
	}, nil
}

func (h *Host) evidence(ctx context.Context, args evidenceArgs) (said, error) {
	var paths []string
	for _, path := range args.Screenshot {
		reason := h.refuseRead(string(path))
		if reason == "" && !h.process.Shell {
			reason = h.process.Confinement().Refuse(string(path), false)
		}
		// A screenshot without a path lies in its session's folder.
		if reason != "" && h.Linked(string(path)) == "" {
			return said{}, fault.New(fault.Denied, "cannot use %s: %s", display.Quote(string(path)), reason).
				WithHint("take the picture with `screenshot`")
		}
		paths = append(paths, string(path))
	}
	for _, link := range args.Link {
		if paths = append(paths, h.Linked(link)); paths[len(paths)-1] == "" {
			return said{}, fault.New(fault.NotFound, "%.200q is not the link of a picture from here, or has expired", link).
				WithHint("give one that `screenshot` or `visual diff` has returned")
		}
	}
	build, err := h.publish(ctx, args.Build, args.Group, args.Note, paths)
	if err != nil {
		return said{}, err
	}
	return said{
		fmt.Sprintf("published the note and %s to %s", display.Count(len(paths), "picture"), h.review(build.ID)),
	}, nil
}

func (h *Host) publish(ctx context.Context, id int, group, note string, paths []string) (*Build, error) {
	return h.change(ctx, id, func(build *Build) (err error) {
		if len(build.Evidence) >= mostEvidence {
			return fault.New(fault.TooLarge, "a build may have at most %d notes", mostEvidence).
				WithHint("nobody would read more")
		}
		next := Evidence{Signature: signed(h.author()), Note: note, Screenshots: []string{}}
		if group != "" {
			if next.Group, next.Check, err = build.subjectNamed(group); err != nil {
				return err
			}
		}
		for i, path := range paths {
			data, format, err := readEvidence(path)
			if err != nil {
				return err
			}
			next.Screenshots = append(next.Screenshots, fmt.Sprintf("e%d-%d.%s", len(build.Evidence)+1, i+1, format))
			if err := files.Write(h.file(build.ID, next.Screenshots[i]), data, files.Ordinary); err != nil {
				return err
			}
		}
		build.Evidence = append(build.Evidence, next)
		return nil
	})
}

func readEvidence(path string) (data []byte, format string, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, largestEvidence+1))
	}
	if err != nil {
		return nil, "", fault.New(fault.Invalid, "cannot read %s: %s", path, files.Cause(err)).
			WithHint("take the picture again")
	} else if len(data) > largestEvidence {
		return nil, "", fault.New(fault.TooLarge, "%s has more than %d bytes", path, largestEvidence).
			WithHint("take a part of the page")
	}
	if _, format, _ = image.DecodeConfig(bytes.NewReader(data)); screenshotTypes["."+format] == "" {
		return nil, "", fault.New(fault.Invalid, "%s is not a PNG, JPEG or WebP picture", path).
			WithHint("put text in the note")
	}
	return data, format, nil
}
