// Both functions are wrong on purpose: the loop has to mend them.
export const withTax = (price, tax) => price - tax;
export const discounted = (price, discount) => price + discount;
