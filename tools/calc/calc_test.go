package calc_test

import (
	"testing"

	"hearth/internal/braintest"
	"hearth/tools"
)

func TestCalculate(t *testing.T) {
	h := braintest.New(t, nil)
	for expression, want := range map[string]string{
		"17% * 2340": "= 397.8", "15% of $80": "= 12", "0.1 + 0.2": "= 0.3", "7/2": "= 3.5", "2**10": "= 1024", "sqrt(144) × 2": "= 24",
		"123456789 * 1000": "= 123456789000", "round(10/3, 2)": "= 3.33", "(-2)^2": "= 4", "5 - 2^2": "= 1", "2 * (3 + 4)": "= 14",
	} {
		h.Want(h.Call("calculate", "expression", expression), "", want)
	}
	for _, unclear := range []string{"1,200 * 3", "1,5 + 1", "1 200 + 1", "-2^2", "10 % 3", "A1 + 1", "1/0", "2(3)", `REPT("x", 9)`, "", "1 +", "(1", "1.2.3", "2^3^2"} {
		h.Want(h.Call("calculate", "expression", unclear), tools.BadArguments)
	}
}

func TestUnitsAndDays(t *testing.T) {
	h := braintest.New(t, nil)
	for units, want := range map[[2]string]string{
		{"Kilometres", "miles"}: "6.21371", {"degrees Celsius", "°F"}: "50 °F", {"lbs", "kg"}: "4.53592", {"gallons", "litres"}: "US gallons = 37.8541",
		{"mph", "km/h"}: "16.0934", {"acres", "m²"}: "40468.6", {"oz", "g"}: "283.495", {"inches", "cm"}: "25.4", {"kWh", "kcal"}: "859", {"tonnes", "kg"}: "10000",
		{"km²", "ha"}: "= 1000 hectares", {"m3", "ml"}: "= 10000000 ml",
	} {
		h.Want(h.Call("convert_unit", "value", 10, "from", units[0], "to", units[1]), "", want)
	}
	h.Want(h.Call("convert_unit", "value", 1, "from", "kg", "to", "km"), tools.BadArguments, "same thing")
	h.Want(h.Call("convert_unit", "value", 1, "from", "USD", "to", "km"), tools.BadArguments, "no unit")
	h.Want(h.Call("count_days", "date", "28 Feb 2028", "add", 2, "until", "2029-02-28"), "", "Wednesday 2028-03-01", "366 days")
	h.Want(h.Call("count_days", "date", "2027-07-04"), "", "Sunday")
	h.Want(h.Call("count_days", "date", "03/04/2027"), tools.BadArguments, "two ways")
}
