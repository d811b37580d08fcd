package baseline

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"strings"
	"testing"
)

// drawn paints each element with words in a shade of those words and its looks.
func drawn(t *testing.T, elements ...Element) *Screenshot {
	t.Helper()
	screenshot := image.NewRGBA(image.Rect(0, 0, 200, 200))
	draw.Draw(screenshot, screenshot.Rect, image.White, image.Point{}, draw.Src)
	for _, each := range elements {
		var shade uint8
		for _, letter := range []byte(each.Text + each.Looks["color"]) {
			shade = shade*31 + letter
		}
		if each.Text != "" {
			draw.Draw(screenshot, each.Box.pixels(1), image.NewUniform(color.RGBA{shade, shade * 7, shade * 13, 255}),
				image.Point{}, draw.Src)
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, screenshot); err != nil {
		t.Fatal(err)
	}
	return &Screenshot{
		encoded.Bytes(), ElementMap{Scale: 1, Elements: append([]Element{{Tag: "body", Box: Box{0, 0, 200, 200}}}, elements...)},
	}
}

func rows(colour string, texts ...string) (elements []Element) {
	for i, text := range texts {
		elements = append(
			elements,
			Element{
				Depth: 1, Nth: i + 1, Tag: "p", Text: text, Box: Box{0, float64(30 * i), 100, 20},
				Looks: map[string]string{"color": colour},
			},
		)
	}
	return elements
}

func TestWords(t *testing.T) {
	before := drawn(t, rows("#000", "one", "two", "three", "four")...)
	for wanted, after := range map[string][]Element{
		`text "zero" is new`:                           rows("#000", "zero", "one", "two", "three", "four"),
		`text "two" is gone`:                           rows("#000", "one", "three", "four"),
		`text "two" now reads "2\n"`:                   rows("#000", "one", "2\n", "three", "four"),
		`text "one" color #000 → #f00, as with 3 more`: rows("#f00", "one", "two", "three", "four"),
	} {
		compared, err := Compare(before, drawn(t, after...), Rules{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(compared.Words().Lines, "\n"); got != wanted {
			t.Errorf("got\n%s\nand not\n%s", got, wanted)
		}
	}
}

func TestPixelsThatNoElementExplainsAreACauseOfTheirOwn(t *testing.T) {
	before, after := drawn(t, rows("#000", "one")...), drawn(t, rows("#000", "two")...)
	stained := drawn(t, append(rows("#000", "two"), Element{Text: "stain", Box: Box{150, 150, 10, 10}})...)
	stained.Map = after.Map
	plain, _ := Compare(before, after, Rules{})
	worse, _ := Compare(before, stained, Rules{})
	if words := worse.Words(); slices.Equal(words.Causes, plain.Words().Causes) ||
		words.Lines[1] != "the page looks different in 10x10 at 150,150" {
		t.Errorf("got %q", words)
	}
}

func TestRules(t *testing.T) {
	before, after := drawn(t, rows("#000", "one", "at 10")...), drawn(t, rows("#000", "one", "at 11")...)
	for i, each := range []struct {
		Rules
		differs bool
	}{
		{Rules{}, true}, {Rules{Masks: []string{"p:nth-child(1)", "#none"}}, true}, {Rules{Pixels: 1999}, true}, {Rules{Percent: 4}, true},
		{Rules{Masks: []string{"body > p:nth-child(2)"}}, false}, {Rules{Masks: []string{"text=AT"}}, false}, {Rules{Masks: []string{"100x20 at 0,30"}}, false},
		{Rules{Pixels: 2000}, false}, {Rules{Percent: 5}, false}, {Rules{Threshold: new(0.99)}, false},
	} {
		if compared, err := Compare(before, after, each.Rules); err != nil || compared.Differs != each.differs {
			t.Errorf("rules %d: %v, %v", i, compared.Differs, err)
		}
	}
}

func TestWhatWasPushedAlongIsNotHighlighted(t *testing.T) {
	before := drawn(t, rows("#000", "one", "two", "three")...)
	after := drawn(t, rows("#000", "zero", "one", "two", "three")...)
	compared, err := Compare(before, after, Rules{})
	if err != nil {
		t.Fatal(err)
	}
	if got := compared.Aligned().Bounds; got != image.Rect(0, 0, 100, 20) {
		t.Errorf("the highlight covers %v", got)
	}
}

func TestAFilterIsACauseUnlessTheBaselineIsTooOldToTell(t *testing.T) {
	sample, err := Read("../../../testdata/visual/v2.png")
	if err != nil ||
		!slices.ContainsFunc(sample.Map.Elements, func(each Element) bool { return each.Looks["filter"] != "" }) {
		t.Fatalf("the sample has no filter: %v", err)
	}
	for version, want := range map[int]bool{1: false, 2: true} {
		before, filtered := drawn(t, rows("#000", "one")...), rows("#f00", "one")
		before.Map.Version, filtered[0].Looks["filter"] = version, "blur(1px)"
		compared, _ := Compare(before, drawn(t, filtered...), Rules{})
		if causes := compared.Words().Causes; slices.Contains(causes, "filter none → blur(1px)") != want {
			t.Errorf("version %d gives %q", version, causes)
		}
	}
}
