export { default } from "./ordinary.cjs";
