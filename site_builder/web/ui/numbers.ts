/** Small counts skip the browser's formatter, whose first use takes 20 ms of start-up. */
export function formatCount(count: number): string {
  return Number.isInteger(count) && count < 1000 ? String(count) : count.toLocaleString("en");
}

/** `digits` significant digits and a real minus sign, exactly as qengine/text/numbers.py has it. */
export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value), sign = value < 0 ? "−" : "";
  if (!Number.isFinite(value)) return size ? `${sign}inf` : "nan";
  if (size >= 10 ** digits - 0.5 && size < 1e12) {
    return sign + formatCount(roundToEven(size, String(Math.floor(size)).length));
  }
  const rounded = roundToEven(size, digits);
  const [mantissa, power] = rounded.toExponential().split("e");
  if (Number(power) >= -4 && Number(power) < digits) return sign + rounded;
  return `${sign}${mantissa}e${power[0].replace("-", "−")}${power.slice(1).padStart(2, "0")}`;
}

/** Python rounds an exact half to the even digit, where JavaScript would round it up. */
function roundToEven(size: number, digits: number): number {
  const exact = size.toExponential(60).replace(".", "");
  const goesDown = /^[02468]50*e/.test(exact.slice(digits - 1));
  return Number((goesDown ? size * (1 - Number.EPSILON) : size).toPrecision(digits));
}

/** One format for a set of numbers: so many decimals, or so many of a power of ten. */
export function fixedFormat(decimals: number, largest: number): (value: number) => string {
  const power = largest >= 1e5 ? Math.floor(Math.log10(largest)) : decimals > 5 ? 2 - decimals : 0;
  return (value) => {
    const text = (Math.abs(value) / 10 ** power).toFixed(power ? 1 : decimals);
    const signed = (value < 0 && Number(text) ? "-" : "") + text;
    return (power ? `${signed}e${power}` : signed).replaceAll("-", "−");
  };
}

/** The numbers that the engine packed as base64. */
export function unpack(packed: string): Float64Array {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float64Array(bytes.buffer);
}
