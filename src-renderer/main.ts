import '@fontsource-variable/inter/wght.css';
import './ui/theme.css';
import { mount } from 'svelte';
import App from './shell/App.svelte';

mount(App, { target: document.body });
