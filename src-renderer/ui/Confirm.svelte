<script lang="ts">
  import Form from './Form.svelte';
  import Modal from './Modal.svelte';

  interface Props {
    title: string;
    consequence: string;
    action: string;
    dismissal?: string;
    confirmed: () => Promise<unknown>;
    onclose: () => void;
  }

  let { title, consequence, action, dismissal, confirmed, onclose }: Props = $props();
</script>

<Modal {title} {onclose}>
  <Form {action} {dismissal} danger submit={() => confirmed().then(onclose)} oncancel={onclose}>
    <p>{consequence}</p>
  </Form>
</Modal>
