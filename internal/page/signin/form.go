package signin

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// loginField is an input as the page script describes it.
type loginField struct {
	page.Element `json:"-"`
	Node         snapshot.Node `json:"node"`
	Type         string        `json:"type"`
	Autocomplete string        `json:"autocomplete"`
	// Words are its name, id, label and placeholder.
	Words string `json:"words"`
	// Single is true if it holds one character.
	Single    bool   `json:"single"`
	Empty     bool   `json:"empty"`
	Invalid   bool   `json:"invalid"`
	Form      int    `json:"form"`
	FormWords string `json:"formWords"`
}

// loginForm has the field for each part that it asks for.
type loginForm map[page.Part]*loginField

var loginWords = sync.OnceValue(
	func() (words struct{ user, code, notCode, otherForm, refusal, challenge *regexp.Regexp }) {
		words.user = regexp.MustCompile(`(?i)user|log.?in|e.?mail|account|identifier`)
		words.code = regexp.MustCompile(
			`(?i)(\b|_)t?otp|otp(\b|_)|[2m]fa|two.?(factor|step)|one.?time|authenticator|(verification|authentication|security|auth|digit).?code`,
		)
		words.notCode = regexp.MustCompile(`(?i)recovery|backup|scratch|promo|coupon|zip|post|search`)
		words.otherForm = regexp.MustCompile(
			`(?i)sign.?up|regist|create|subscri|newsletter|search|forgot|reset|change|delete`)
		words.refusal = regexp.MustCompile(
			`(?i)(invalid|incorrect|wrong|bad|unknown) .{0,30}(password|credential|user|e.?mail|login|code)|` +
				`(password|credential|user|e.?mail|code).{0,30} (invalid|incorrect|wrong|not (correct|valid|match|found))|` +
				`(log.?in|sign.?in|authentication) (has )?failed|account .{0,20}(locked|disabled|suspended|prohibited)|too many .{0,20}attempts`,
		)
		words.challenge = regexp.MustCompile(
			`(?i)(complete|solve) the captcha|not a robot|(verify|confirm) (that )?(you are (a )?human|it.s you|your identity)|` +
				`check your (phone|e.?mail|inbox|device)|approve .{0,20}(sign.?in|log.?in)|(insert|use|touch) your (security key|passkey)`,
		)
		return words
	},
)

func (f *loginField) isCode() bool {
	words := loginWords()
	isBare := f.Type != "password" &&
		slices.ContainsFunc(strings.Fields(strings.ToLower(f.Words)),
			func(word string) bool { return word == "code" || word == "passcode" })
	return strings.Contains(f.Autocomplete, "one-time-code") ||
		(f.Single || isBare || words.code.MatchString(f.Words)) && !words.notCode.MatchString(f.Words)
}

func (f *loginField) isUser() bool {
	return strings.Contains(f.Autocomplete, "username") || f.Type == "email" || loginWords().user.MatchString(f.Words)
}

// readForm tells what the fields of one form ask for, and how likely it is to be the one that signs in. 0 is not at
// all.
func readForm(fields []*loginField) (form loginForm, likelihood int) {
	form = loginForm{}
	var passwords, texts []*loginField
	for _, field := range fields {
		switch {
		case field.isCode() && form[page.Code] == nil:
			form[page.Code] = field
		case field.isCode():
		case field.Type == "password":
			passwords = append(passwords, field)
		case len(passwords) == 0:
			texts = append(texts, field)
		}
	}
	isOther := loginWords().otherForm.MatchString(fields[0].FormWords)
	if at := slices.IndexFunc(texts, (*loginField).isUser); at >= 0 {
		form[page.Username] = texts[at]
	} else if len(texts) > 0 && len(passwords) > 0 {
		form[page.Username] = texts[len(texts)-1]
	}
	switch {
	case len(passwords) > 1, len(form)+len(passwords) == 0, len(passwords) == 0 && (isOther || len(texts) > 1):
		return nil, 0
	case len(passwords) == 0:
		return form, 1
	}
	form[page.Password] = passwords[0]
	// Sign-in forms also say new-password, to turn autofill off, so that alone rules nothing out.
	switch isNew := strings.Contains(passwords[0].Autocomplete, "new-password"); {
	case isNew && isOther:
		return nil, 0
	case isNew || isOther:
		return form, 2
	case strings.Contains(passwords[0].Autocomplete, "current-password"):
		return form, 4
	}
	return form, 3
}

// loginView is what a page offers at one moment.
type loginView struct {
	// form is the likeliest of the origin's, if it has any.
	form loginForm
	// foreign is another origin that has a form, and foreignPassword tells that it is the top page and wants a password.
	foreign         string
	foreignPassword bool
	status          int
}

func viewLogin(ctx context.Context, p *page.Page, origin string) (view loginView, err error) {
	type frameFields struct {
		Origin string        `json:"origin"`
		Status int           `json:"status"`
		Fields []*loginField `json:"fields"`
	}
	documents, err := p.Documents(ctx)
	if err != nil {
		return view, err
	}
	frames, err := page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) (frameFields, error) {
		if page.FrameFit(ctx, document) == page.HiddenFit {
			return frameFields{}, nil
		}
		return page.Call(ctx, document, jsSignInFields[frameFields]())
	})
	best := 0
	for i, frame := range frames {
		var order []int
		forms := map[int][]*loginField{}
		for _, field := range frame.Fields {
			field.Element = page.Element{Document: documents[i]}.In(field.Node)
			if forms[field.Form] = append(forms[field.Form], field); len(forms[field.Form]) == 1 {
				order = append(order, field.Form)
			}
		}
		for _, id := range order {
			form, likelihood := readForm(forms[id])
			if frame.Origin != origin && (form[page.Password] != nil || form != nil && i == 0) {
				view.foreign, view.foreignPassword = frame.Origin, view.foreignPassword || i == 0 && form[page.Password] != nil
			} else if frame.Origin == origin && likelihood > best {
				view.form, best = form, likelihood
			}
		}
	}
	view.status = frames[0].Status
	return view, err
}
