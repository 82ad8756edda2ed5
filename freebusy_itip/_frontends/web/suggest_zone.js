// Offers the browser's zone as a button. Nothing is sent until the guest presses it.
const form = document.getElementById("suggestion");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const clockIn = (timeZone) => new Date(form.dataset.at).toLocaleString("en", { timeZone });
const isListed = (name) => [...document.querySelectorAll("#zone option")].find((one) => one.value === name);
// Browsers still report some cities by names that they have given up.
const renamed = { Calcutta: "Kolkata", Katmandu: "Kathmandu", Kiev: "Kyiv", Rangoon: "Yangon", Saigon: "Ho_Chi_Minh" };
const option = isListed(zone) || isListed(zone.replace(/[^/]+$/, (city) => renamed[city] || city));
if (option && clockIn(zone) !== clockIn(form.dataset.shown)) {
  form.elements.zone.value = option.value;
  for (const place of form.querySelectorAll(".city")) place.textContent = option.dataset.city;
  form.hidden = false;
}
