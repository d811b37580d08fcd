package mask

import "testing"

func TestAMaskMayReformatButNotLose(t *testing.T) {
	for _, pair := range [][2]string{
		{"4111111111111111", "4111 1111 1111 1111"}, {"555-123-4567", "(555) 123-4567"}, {"5551234567", "+1 (555) 123-4567"},
		{"ab12cd", "AB12 CD"}, {"1234.5", "$1,234.50"}, {"1000", "1,000.00"}, {"01022031", "01/02/2031"}, {" padded ", "padded"}, {"", "(___) ___"},
	} {
		if !Holds(pair[0], pair[1], '.') {
			t.Errorf("%q as %q was refused", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{
		{"AB12CD34", "AB12C"}, {"1.5", "15"}, {"-5", "5"}, {"1,5", "15"}, {"a@b.c", "abc"}, {"5", "50"}, {"vis", "visitor"}, {"two words", "twowords"},
		{"José", "Jos"}, {"a\nb", "a b"}, {"007", "7"}, {"", "old"}, {"hi 🙂", "hi"}, {"12", "21"},
	} {
		if Holds(pair[0], pair[1], '.') {
			t.Errorf("%q as %q was accepted", pair[0], pair[1])
		}
	}
}

func TestAMaskMustKeepTheAmount(t *testing.T) {
	for _, each := range []struct {
		wanted, got string
		decimal     byte
		holds       bool
	}{
		{"1234,5", "1.234,50 €", ',', true}, {"1234.5", "1.234,50\u00a0€", '.', true}, {"2500", "2.500 €", '.', true},
		{"2500", "2.500", ',', true}, {"2500", "2,500", '.', true}, {"2500", "CHF 2'500.00", '.', true},
		{"2500,5", "2\u202f500,50 zł", ',', true}, {"123456", "₹1,23,456.00", '.', true}, {"0.5", "0.50", '.', true},
		{".5", "0.5", '.', true}, {"-12", "-$12.00", '.', true}, {"25", "R$ 25,00", '.', true}, {"4,75", "4.75", ',', true},
		{"5551234567", "555.123.4567", '.', true}, {"1225", "12/25", '.', true}, {"50", "50 %", '.', true},
		{"0612345678", "06 12 34 56 78", ',', true}, {"123456", "123 456", '.', true}, {"0.125", "$0.125", '.', true},

		{"2500", "$25.00", '.', false}, {"2500", "25,00 €", ',', false}, {"2500", "2.500", '.', false},
		{"2500", "2,500", ',', false}, {"4,75", "475", '.', false}, {"5", "-5", '.', false}, {"5", "0.05", '.', false},
		{"1.234", "$1,234.00", '.', false}, {"1234,5", "12.345,00 €", ',', false}, {"25", "USD 0.25", '.', false},
		{"1.239", "1.24", '.', false}, {"5 kg", "5 lb", '.', false}, {"123456", "1,234.56", '.', false},
	} {
		if got := Holds(each.wanted, each.got, each.decimal); got != each.holds {
			t.Errorf("%q as %q with the decimal mark %c: holds is %t", each.wanted, each.got, each.decimal, got)
		}
	}
}

func TestTypedKeysMustStayInTheField(t *testing.T) {
	for _, each := range []struct {
		before, text, got string
		took              bool
	}{
		{"", "4,75", "475", false}, {"", "4,75", "75", false}, {"", "25", "$0.25", false}, {"", "abcdef", "abc", false},
		{"ab", "cd", "abcd", true}, {"$1,234", "5", "$12,345", true}, {"", "red,green", "green", true},
		{"", "Lis", "Lisbon", true}, {"(___) ___", "555123", "(555) 123", true}, {"$0.00", "25.00", "$25.00", true},
	} {
		if got := TookKeys(each.text, each.before, each.before+each.text, each.got, '.'); got != each.took {
			t.Errorf("%q typed after %q gave %q: took is %t", each.text, each.before, each.got, got)
		}
	}
}

func TestWordsAreFoundWhole(t *testing.T) {
	for words, found := range map[string]bool{"/orders/17": true, "/orders": true, "/orders/1": false, "ders": false, "注文": true} {
		if got := HasWords("http://shop/orders/17?q=ご注文です", words); got != found {
			t.Errorf("%q: found is %t", words, got)
		}
	}
}
